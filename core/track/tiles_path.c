#include "core/track/tiles_path.h"

#include <math.h>

#include "core/base/trig.h"

static const int OUT_X[] = {1, 0, -1, 0}, OUT_Y[] = {0, 1, 0, -1};

TileGate gate_of(TilePort port, const Tile *tile) {
    /* Measured from the middle of the tile's own cell, which mirroring and turning leave alone. */
    TileGate gate = {2 * (int64_t)port.i + OUT_X[port.side], 2 * (int64_t)port.j + OUT_Y[port.side],
                     port.side};
    if (tile->mirror) gate = (TileGate){gate.x, -gate.y, (CellSide)((4 - gate.side) % 4)};
    for (int i = 0; i < tile->quarter_turns % 4; i++) {
        gate = (TileGate){-gate.y, gate.x, (CellSide)((gate.side + 1) % 4)};
    }
    gate.x += 2 * (int64_t)tile->i + 1;
    gate.y += 2 * (int64_t)tile->j + 1;
    return gate;
}

TilePort gate_port(TileGate gate) {
    return (TilePort){(int32_t)((gate.x - OUT_X[gate.side] - 1) / 2),
                      (int32_t)((gate.y - OUT_Y[gate.side] - 1) / 2), gate.side};
}

Pose gate_pose(TileGate gate, CellSide side, double tile_size) {
    return (Pose){{(double)gate.x * tile_size / 2, (double)gate.y * tile_size / 2, 0},
                  side * (PI / 2)};
}

static void add(TileCurve *curve, PieceShape piece) {
    curve->pieces[curve->count++] = piece;
    curve->length += piece.length;
}

static void add_quarter_circle(TileCurve *curve, double ahead, double aside, double angle_deg) {
    if (ahead > aside) add(curve, piece_straight(ahead - aside, 0));
    add(curve, piece_arc(lesser(ahead, aside), angle_deg, 0));
    if (aside > ahead) add(curve, piece_straight(aside - ahead, 0));
}

static void add_shift(TileCurve *curve, double ahead, double left) {
    double radius = (ahead * ahead + left * left) / (4 * fabs(left));
    double angle_deg = degrees(2 * trig_atan2(left, ahead));
    add(curve, piece_arc(radius, angle_deg, 0));
    add(curve, piece_arc(radius, -angle_deg, 0));
}

bool tile_curve(TileGate in, TileGate out, double tile_size, TileCurve *curve) {
    CellSide travel = side_opposite(in.side);
    int64_t dx = out.x - in.x, dy = out.y - in.y;
    double ahead = (double)(dx * OUT_X[travel] + dy * OUT_Y[travel]) * tile_size / 2;
    double left = (double)(dy * OUT_X[travel] - dx * OUT_Y[travel]) * tile_size / 2;
    unsigned left_turns = (out.side + 4 - travel) % 4;
    *curve = (TileCurve){0};
    if (ahead <= 0) return false;
    if (left_turns == 0 && left == 0) add(curve, piece_straight(ahead, 0));
    if (left_turns == 0 && left != 0) add_shift(curve, ahead, left);
    if (left_turns == 1 && left > 0) add_quarter_circle(curve, ahead, left, 90);
    if (left_turns == 3 && left < 0) add_quarter_circle(curve, ahead, -left, -90);
    return curve->count > 0;
}
