# Shuffles the queens up to 2,000 times, and prints the solution as a 0/1 matrix.

function is_solution(    a, b) {
    for (a = 0; a < n; a++)
        for (b = 0; b < a; b++)
            if ((queen[a] - queen[b]) ^ 2 == (a - b) ^ 2) return 0
    return 1
}

# Each awk has its own rand(), so this is Park and Miller's generator.
function below(bound) {
    state = (state * 16807) % 2147483647
    return state % bound
}

BEGIN {
    state = seed % 2147483646 + 1
    for (row = 0; row < n; row++) queen[row] = row
    while (!is_solution()) {
        if (shuffles == 2000) { print "Gave up after " shuffles " shuffles"; exit }
        shuffles++
        for (row = n - 1; row > 0; row--) {
            other = below(row + 1)
            held = queen[row]; queen[row] = queen[other]; queen[other] = held
        }
    }
    print "Solved after " shuffles + 0 " shuffles:"
    for (row = 0; row < n; row++) {
        for (column = 0; column < n; column++) printf "%d ", column == queen[row]
        print ""
    }
}
