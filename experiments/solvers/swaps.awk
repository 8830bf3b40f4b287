# An example of an external solver: it swaps two random queens, and keeps the swap unless that adds conflicts.
# Try it: awk -v n=8 -v seed=1 -v patience=100 -f swaps.awk

# Awk's own rand() differs between versions, so this is the Park-Miller generator.
function below(bound) {
    state = (state * 48271) % 2147483647
    return int(state / 2147483647 * bound)
}

function swap(a, b,    kept) {
    kept = board[a]; board[a] = board[b]; board[b] = kept
}

function conflicts(    row, rising, falling, total) {
    for (row = 0; row < n; row++) total += rising[board[row] + row]++ + falling[board[row] - row]++
    return total + 0
}

BEGIN {
    state = seed % 2147483646 + 1
    for (row = 0; row < n; row++) { board[row] = row; swap(row, below(row + 1)) }
    now = conflicts()
    while (now > 0 && fruitless < patience) {
        a = below(n); b = below(n)
        swap(a, b); nodes++
        after = conflicts()
        fruitless = after < now ? 0 : fruitless + 1
        if (after <= now) now = after; else swap(a, b)
    }
    for (row = 0; row < n; row++) columns = columns (row ? ", " : "") board[row]
    printf "{\"board\": [%s], \"nodes\": %d}\n", columns, nodes
}
