/* Follows pieces with the C library's trigonometry, as a check on the core's own. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/track/shapes.h"

static inline Pose advance(Pose pose, PieceShape piece, double distance) {
    double turn = piece.radius == 0 ? 0 : copysign(distance / piece.radius, piece.angle_deg);
    double chord = piece.radius == 0 ? distance : 2 * piece.radius * sin(fabs(turn) / 2);
    return (Pose){{pose.point.x + chord * cos(pose.heading + turn / 2),
                   pose.point.y + chord * sin(pose.heading + turn / 2),
                   pose.point.z + distance * piece.grade / 100},
                  pose.heading + turn};
}

static inline Pose walk(Pose pose, const PieceShape *pieces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) pose = advance(pose, pieces[i], pieces[i].length);
    return pose;
}

static inline double length_of(const PieceShapes *pieces) {
    double length = 0;
    ARRAY_EACH (const PieceShape, piece, pieces) length += piece->length;
    return length;
}

static inline double heading_gap(double a, double b) {
    return fabs(remainder(a - b, 2 * PI));
}

static inline Pose random_pose(uint64_t *seed, double extent) {
    Pose pose = {0};
    pose.point.x = random_between(seed, -extent, extent);
    pose.point.y = random_between(seed, -extent, extent);
    pose.heading = random_between(seed, 0, 2 * PI);
    return pose;
}
