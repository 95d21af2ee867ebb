#include "core/track/box_tree.h"

static double half_perimeter(Box box) {
    return (box.max_x - box.min_x) + (box.max_y - box.min_y);
}

static uint32_t new_node(BoxTree *tree, BoxNode node) {
    if (tree->nodes.count == 0) ARRAY_PUSH(&tree->nodes, (BoxNode){0});
    uint32_t index = tree->unused;
    if (index == 0) {
        ARRAY_PUSH(&tree->nodes, node);
        return tree->nodes.count - 1;
    }
    tree->unused = tree->nodes.items[index].parent;
    tree->nodes.items[index] = node;
    return index;
}

static void release_node(BoxTree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->unused;
    tree->unused = index;
}

/* Puts `next` in the place that `former` had under `parent`. */
static void replace_child(BoxTree *tree, uint32_t parent, uint32_t former, uint32_t next) {
    uint32_t *children = tree->nodes.items[parent].children;
    *(parent == 0 ? &tree->root : &children[children[1] == former]) = next;
    tree->nodes.items[next].parent = parent;
}

static void refit(BoxNode *nodes, uint32_t index) {
    const BoxNode *a = &nodes[nodes[index].children[0]], *b = &nodes[nodes[index].children[1]];
    nodes[index].box = box_union(a->box, b->box);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

/* How far the heights of two siblings may differ. The slack lets the tree follow the geometry. */
enum { MAX_TILT = 3 };

static bool is_level(uint32_t a, uint32_t b) {
    return a <= b + MAX_TILT && b <= a + MAX_TILT;
}

/* Swaps a child of the node with a grandchild, if that mends its balance or tightens a box. */
static void rotate(BoxTree *tree, uint32_t index) {
    BoxNode *nodes = tree->nodes.items;
    const uint32_t *children = nodes[index].children;
    bool level = is_level(nodes[children[0]].height, nodes[children[1]].height);
    double best_gain = level ? 0 : -INFINITY;
    uint32_t sinking = 0, rising = 0;
    for (int choice = 0; choice < 4; choice++) {
        const BoxNode *child = &nodes[children[choice / 2]],
                      *aunt = &nodes[children[1 - choice / 2]];
        if (child->height == 0) continue;
        const BoxNode *up = &nodes[child->children[choice % 2]];
        const BoxNode *kept = &nodes[child->children[1 - choice % 2]];
        uint32_t height = 1 + (aunt->height > kept->height ? aunt->height : kept->height);
        if (!is_level(aunt->height, kept->height) || !is_level(height, up->height)) continue;
        double gain = half_perimeter(child->box) - half_perimeter(box_union(aunt->box, kept->box));
        if (gain <= best_gain) continue;
        best_gain = gain;
        sinking = (uint32_t)(aunt - nodes);
        rising = (uint32_t)(up - nodes);
    }
    if (rising == 0) return;
    uint32_t between = nodes[rising].parent;
    replace_child(tree, between, rising, sinking);
    replace_child(tree, index, sinking, rising);
    refit(nodes, between);
}

static void mend_upwards(BoxTree *tree, uint32_t index) {
    for (; index != 0; index = tree->nodes.items[index].parent) {
        rotate(tree, index);
        refit(tree->nodes.items, index);
    }
}

/* The squared distance from a point to a box. */
static double separation(Box box, double x, double y) {
    double dx = x - clamp(x, box.min_x, box.max_x), dy = y - clamp(y, box.min_y, box.max_y);
    return dx * dx + dy * dy;
}

/* Mostly how much the node would grow. Between two that would not, the smaller is the better. */
static double cost_of_joining(const BoxNode *node, Box box) {
    return half_perimeter(box_union(node->box, box)) - 0.99 * half_perimeter(node->box);
}

uint32_t box_tree_add(BoxTree *tree, Box box, PieceRef piece) {
    uint32_t leaf = new_node(tree, (BoxNode){.box = box, .piece = piece});
    if (tree->leaf_count++ == 0) return tree->root = leaf;

    uint32_t fork = new_node(tree, (BoxNode){0}), sibling = tree->root;
    BoxNode *nodes = tree->nodes.items;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of_joining(&nodes[children[1]], box) <
                           cost_of_joining(&nodes[children[0]], box)];
    }
    replace_child(tree, nodes[sibling].parent, sibling, fork);
    nodes[fork].children[0] = sibling;
    nodes[fork].children[1] = leaf;
    nodes[sibling].parent = nodes[leaf].parent = fork;
    mend_upwards(tree, fork);
    return leaf;
}

void box_tree_remove(BoxTree *tree, uint32_t leaf) {
    BoxNode *nodes = tree->nodes.items;
    uint32_t fork = nodes[leaf].parent;
    release_node(tree, leaf);
    if (--tree->leaf_count == 0) {
        tree->root = 0;
        return;
    }
    uint32_t above = nodes[fork].parent;
    replace_child(tree, above, fork, nodes[fork].children[nodes[fork].children[0] == leaf]);
    release_node(tree, fork);
    mend_upwards(tree, above);
}

/* Rounding is monotonic, so whatever meets a box also meets every box around that one. */
static bool strip_meets(const Strip *strip, Box box) {
    if (!boxes_meet(strip->box, box)) return false;
    double west = strip->normal_x * box.min_x, east = strip->normal_x * box.max_x;
    double south = strip->normal_y * box.min_y, north = strip->normal_y * box.max_y;
    return lesser(west, east) + lesser(south, north) <= strip->high &&
           greater(west, east) + greater(south, north) >= strip->low;
}

static void find_under(const BoxNode *nodes, uint32_t index, const Strip *strip, PieceRefs *found) {
    const BoxNode *node = &nodes[index];
    if (!strip_meets(strip, node->box)) return;
    if (node->height == 0) {
        ARRAY_PUSH(found, node->piece);
        return;
    }
    find_under(nodes, node->children[0], strip, found);
    find_under(nodes, node->children[1], strip, found);
}

void box_tree_find(const BoxTree *tree, const Strip *strip, PieceRefs *found) {
    if (tree->root != 0) find_under(tree->nodes.items, tree->root, strip, found);
}

typedef struct {
    const BoxNode *nodes;
    double x, y, within;
    NearVisitor *visit;
    void *context;
} NearSearch;

static void visit_under(NearSearch *search, uint32_t index) {
    const BoxNode *nodes = search->nodes, *node = &nodes[index];
    if (separation(node->box, search->x, search->y) > search->within * search->within) return;
    if (node->height == 0) {
        search->within = search->visit(search->context, node->piece);
        return;
    }
    bool second_is_nearer = separation(nodes[node->children[1]].box, search->x, search->y) <
                            separation(nodes[node->children[0]].box, search->x, search->y);
    visit_under(search, node->children[second_is_nearer]);
    visit_under(search, node->children[!second_is_nearer]);
}

void box_tree_visit_near(const BoxTree *tree, double x, double y, double within, NearVisitor *visit,
                         void *context) {
    NearSearch search = {tree->nodes.items, x, y, within, visit, context};
    if (tree->root != 0) visit_under(&search, tree->root);
}
