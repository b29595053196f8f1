/* Which elements are decided together. */
#ifndef ORTIS_LOWER_GROUPS_H
#define ORTIS_LOWER_GROUPS_H

#include "network/network.h"

/* Groups that pull on each other, and are too large to be one. They take turns, several times in a step. Most
 * rings are one group, solved once. */
typedef struct ortis_ring {
    ortis_indices elements;
    ORTIS_LIST(ortis_indices) turns; /* the groups of each, which are solved side by side */
    size_t rounds;
    bool has_kind[2]; /* emfs, and currents */
} ortis_ring;

typedef struct ortis_grouping {
    uint32_t *element_of_column, *column_of_element; /* ORTIS_NONE where there is none */
    uint32_t *group_of_element, *ring_of_element;    /* the first element of each */
    ortis_indices *members;                          /* of the group that an element is the first of */
    ortis_ring *rings;                               /* likewise */
    bool *on_border;                                 /* the element pulls on another group of its ring */
    /* This is added to an element's own coupling, on its change since the others last saw it, so that groups
     * which are solved side by side never overshoot together. */
    double *damping;
} ortis_grouping;

ortis_grouping ortis_group_elements(const ortis_network *network, const ortis_step_map *map);

/* The entry of an element's row for the column of the element `source`. */
double ortis_entry_for(const ortis_grouping *grouping, const ortis_sparse *rows, uint32_t element,
                       uint32_t source);

#endif
