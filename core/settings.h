/* What an admin chooses for a whole world. */
#pragma once

typedef struct {
    double reversal_penalty, push_penalty;
    double clearance, headroom;
    double lateral_acceleration; /* limits speed on curves; 0 for no limit */
} Settings;
