# This solver is wrong on purpose: it checks only one of the two diagonals.

BEGIN {
    for (row = 0; row < n; row++) {
        column = 0
        while (in_column[column] || rising[row + column]) column++
        in_column[column] = rising[row + column] = 1
        board = board (row ? ", " : "") column
    }
    print "Solution found: (" board ")"
}
