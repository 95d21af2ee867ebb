/* A height-balanced tree of bounding boxes. Its shape depends on the order of its edits, but the
 * set of leaves that a query finds does not. A zeroed one is empty. */
#pragma once

#include "core/track/network.h"

typedef struct {
    Box box;
    uint32_t parent; /* in an unused node, the next unused one */
    uint32_t height; /* 0 for a leaf */
    union {
        uint32_t children[2];
        PieceRef piece;
    };
} BoxNode;

/* Node 0 is never used, and stands for none. */
typedef struct {
    ARRAY(BoxNode) nodes;
    uint32_t root, unused, leaf_count;
} BoxTree;

/* The part of a box where `low <= normal_x x + normal_y y <= high`, which fits a long diagonal. */
typedef struct {
    Box box;
    double normal_x, normal_y, low, high;
} Strip;

/* Returns the leaf, which keeps its number until it is removed. */
uint32_t box_tree_add(BoxTree *tree, Box box, PieceRef piece);
void box_tree_remove(BoxTree *tree, uint32_t leaf);
/* Appends the leaves that meet the strip, in no useful order. */
void box_tree_find(const BoxTree *tree, const Strip *strip, PieceRefs *found);

/* Returns how far from the point leaves are still of interest. */
typedef double NearVisitor(void *context, PieceRef piece);

/* Visits every leaf that is still of interest, the nearer ones mostly first. */
void box_tree_visit_near(const BoxTree *tree, double x, double y, double within, NearVisitor *visit,
                         void *context);
