# Backtracks row by row, and draws the board with borders.

function place(row,    column) {
    if (row == n) return 1
    for (column = 0; column < n; column++) {
        if (in_column[column] || rising[row + column] || falling[row - column]) continue
        queen[row] = column
        in_column[column] = rising[row + column] = falling[row - column] = 1
        if (place(row + 1)) return 1
        in_column[column] = rising[row + column] = falling[row - column] = 0
    }
    return 0
}

BEGIN {
    if (!place(0)) { print "No solution exists."; exit }
    for (column = 0; column < n; column++) rule = rule "+---"
    for (row = 0; row < n; row++) {
        print rule "+"
        for (column = 0; column < n; column++) printf "| %s ", (column == queen[row] ? "Q" : " ")
        print "|"
    }
    print rule "+"
}
