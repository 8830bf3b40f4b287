# Asks for n, backtracks, and names each queen's row and column, counting from 1.

function is_safe(row, column,    above) {
    for (above = 1; above < row; above++)
        if (queen[above] == column || (queen[above] - column) ^ 2 == (row - above) ^ 2) return 0
    return 1
}

function place(row,    column) {
    if (row > n) return 1
    for (column = 1; column <= n; column++) {
        tried++
        queen[row] = column
        if (is_safe(row, column) && place(row + 1)) return 1
    }
    return 0
}

BEGIN {
    print "How many queens?"
    getline n
    n += 0
    if (place(1))
        for (row = 1; row <= n; row++) print "Queen in row " row ", column " queen[row]
    else
        print "There is no solution."
    print "Tried " tried " squares."
}
