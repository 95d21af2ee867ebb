#include "clients/sbctl/import/tiled/placing.h"

#include <math.h>

/* The top three bits of a gid. Tiled applies them from the lowest up. */
enum { FLIP_DIAGONAL = 1, FLIP_VERTICAL = 2, FLIP_HORIZONTAL = 4 };

/* Each set of flips of a square grid is the same as a mirror and a turn. */
static const struct {
    bool mirror;
    uint8_t quarter_turns;
} TURNS[8] = {{false, 0}, {true, 3},  {true, 0},  {false, 1},
              {true, 2},  {false, 3}, {false, 2}, {true, 1}};

/* An isometric map flips the picture, in which the grid stands on its corner. These are the flips
 * of the grid that come to the same: left for right, say, swaps columns and rows. */
static const uint8_t ISOMETRIC_FLIPS[8] = {0, 2, 7, 3, 1, 5, 6, 4};

static bool is_whole(Cells cells) {
    return fabs(cells.columns - round(cells.columns)) + fabs(cells.rows - round(cells.rows)) < 1e-6;
}

static Cells cells_of(const Grid *grid, Pixels pixels) {
    double across = pixels.x / grid->width, down = pixels.y / grid->height;
    return grid->isometric ? (Cells){down + across, down - across} : (Cells){across, down};
}

static double cells_covered(double pixels, double cell) {
    return greater(1, floor(pixels / cell + 0.5));
}

/* A picture hangs from its bottom left corner however it is flipped, so the cell that its ports
 * are measured from moves. `anchor` is the middle of that cell, from the picture's corner. */
static Pixels anchor_shift(Pixels size, Pixels anchor, uint32_t flips) {
    Pixels from_middle = {anchor.x - size.x / 2, anchor.y + size.y / 2};
    if (flips & FLIP_DIAGONAL) {
        from_middle = (Pixels){from_middle.y, from_middle.x};
        size = (Pixels){size.y, size.x};
    }
    if (flips & FLIP_HORIZONTAL) from_middle.x = -from_middle.x;
    if (flips & FLIP_VERTICAL) from_middle.y = -from_middle.y;
    return (Pixels){size.x / 2 + from_middle.x - anchor.x, from_middle.y - size.y / 2 - anchor.y};
}

static Cells orthogonal_shift(const Grid *grid, const TrackTile *kind, uint32_t flips) {
    Pixels size = {cells_covered(kind->size.x, grid->width),
                   cells_covered(kind->size.y, grid->height)};
    Pixels flip = anchor_shift(size, (Pixels){0.5, -0.5}, flips);
    Cells offset = cells_of(grid, kind->offset);
    return (Cells){flip.x + offset.columns, flip.y + offset.rows};
}

/* An offset of less than whole cells is there to line a thick or wide picture up with its cell. */
static Cells isometric_shift(const Grid *grid, const TrackTile *kind, uint32_t flips) {
    bool moves = is_whole(cells_of(grid, kind->offset));
    Pixels move = moves ? kind->offset : (Pixels){0};
    Pixels anchor = {grid->width / 2.0 - (kind->offset.x - move.x),
                     -grid->height / 2.0 - (kind->offset.y - move.y)};
    Pixels flip = anchor_shift(kind->size, anchor, flips);
    return cells_of(grid, (Pixels){flip.x + move.x, flip.y + move.y});
}

bool place_tile(const Grid *grid, const TrackTile *kind, uint32_t gid, Cells cell, Tile *tile) {
    uint32_t flips = gid >> 29;
    Cells shift = (grid->isometric ? isometric_shift : orthogonal_shift)(grid, kind, flips);
    /* Turned on its side, a picture of a flattened cell fits no cell at all. */
    bool misfit = grid->isometric && (flips & FLIP_DIAGONAL) && grid->width != grid->height;
    if (!misfit) cell = (Cells){cell.columns + shift.columns, cell.rows + shift.rows};
    if (grid->isometric) flips = ISOMETRIC_FLIPS[flips];
    tile->i = (int32_t)lround(clamp(cell.columns, -1e9, 1e9));
    tile->j = -1 - (int32_t)lround(clamp(cell.rows, -1e9, 1e9));
    tile->mirror = TURNS[flips].mirror;
    tile->quarter_turns = TURNS[flips].quarter_turns;
    return !misfit && is_whole(cell);
}
