// verdict: wrong, suboptimal, illegal
// Takes the row to be number / cols + 1, which is one too many in the last column.
#include <stdio.h>

static char cell[10001];
static int parent[10001], queue[10001];

static void print_path(int number) {
    if (parent[number] != number) {
        print_path(parent[number]);
        putchar('-');
    }
    printf("%d", number);
}

int main(void) {
    int rows, cols, head = 0, tail = 0;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int number = 1; number <= rows * cols; number++) {
        if (scanf(" %c", &cell[number]) != 1) return 1;
        if (cell[number] == 's') queue[tail++] = parent[number] = number;
    }
    while (head < tail) {
        int number = queue[head++];
        if (cell[number] == 'g') {
            print_path(number);
            putchar('\n');
            return 0;
        }
        int row = number / cols + 1, col = (number - 1) % cols + 1;
        int allowed[] = {row > 1, col > 1, col < cols, row < rows};
        int beside[] = {number - cols, number - 1, number + 1, number + cols};
        for (int way = 0; way < 4; way++) {
            int next = beside[way];
            if (allowed[way] && next >= 1 && cell[next] != '0' && !parent[next]) {
                parent[next] = number;
                queue[tail++] = next;
            }
        }
    }
    puts("-1");
    return 0;
}
