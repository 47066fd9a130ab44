#include <stdio.h>

int main(void) {
    int rows, cols;
    static char grid[100][101];
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    for (int row = 0; row < rows; row++)
        if (scanf("%100s", grid[row]) != 1) return 1;

    /* Write your search here. */
    return 0;
}
