/* Arnoldi's method finds the outermost eigenvalues, at a cost in proportion to the map's size. Those are the
 * fast oscillations, which are the ones that a step can get wrong. Its estimates can be spurious, so each is
 * confirmed by running the map on its vector. */
#include "analysis/oscillation.h"
#include "analysis/hessenberg.h"
#include "base/random.h"
#include <math.h>
#include <string.h>

enum { LIMIT = ORTIS_HESSENBERG_LIMIT, WARM_UP = 60, LONGEST_RUN = 400, MAX_CANDIDATES = 3 };

typedef struct search {
    ortis_scope *scope;
    const ortis_tangent *tangent;
    size_t size;
    double *basis; /* orthonormal vectors, one after another */
    ortis_hessenberg projection;
} search;

static double dot(const double *a, const double *b, size_t size)
{
    double sums[4] = {0};
    size_t k = 0;
    for (; k + 4 <= size; k += 4)
        for (size_t j = 0; j < 4; j++)
            sums[j] += a[k + j] * b[k + j];
    for (; k < size; k++)
        sums[0] += a[k] * b[k];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void add_multiple(double *restrict to, double weight, const double *restrict from, size_t size)
{
    size_t k = 0;
    for (; k + 4 <= size; k += 4)
        for (size_t j = 0; j < 4; j++)
            to[k + j] += weight * from[k + j];
    for (; k < size; k++)
        to[k] += weight * from[k];
}

/* Returns the length that the vector had. Entries that have died away are cleared before they get slow. */
static double normalise(double *vector, size_t size)
{
    double length = sqrt(dot(vector, vector, size)), scale = length > 0 ? 1 / length : 0;
    for (size_t k = 0; k < size; k++)
        vector[k] = fabs(vector[k] * scale) < 1e-100 ? 0 : vector[k] * scale;
    return length;
}

static void project(search *s)
{
    size_t n = s->size;
    uint64_t seed = 1;
    for (size_t k = 0; k < n; k++)
        s->basis[k] = ortis_next_random(&seed) - 0.5;
    for (int k = 0; k < WARM_UP; k++) {
        ortis_tangent_apply(s->tangent, s->basis);
        normalise(s->basis, n);
    }
    ortis_hessenberg *h = &s->projection;
    for (bool spanned = false; !spanned && h->size < LIMIT && h->size < n;) {
        size_t column = h->size++;
        double *next = memcpy(s->basis + h->size * n, s->basis + column * n, n * sizeof *next);
        ortis_tangent_apply(s->tangent, next);
        for (size_t k = 0; k < 2 * h->size; k++) { /* twice over, against rounding */
            const double *earlier = s->basis + k % h->size * n;
            double overlap = dot(earlier, next, n);
            h->at[k % h->size][column] += overlap;
            add_multiple(next, -overlap, earlier, n);
        }
        h->at[h->size][column] = normalise(next, n);
        spanned = !(h->at[h->size][column] > 1e-13);
    }
}

/* A complex vector is its real part, followed by its imaginary part. */
static void expand(const search *s, const double complex *weights, double *vector)
{
    memset(vector, 0, 2 * s->size * sizeof *vector);
    for (size_t k = 0; k < s->projection.size; k++) {
        add_multiple(vector, creal(weights[k]), s->basis + k * s->size, s->size);
        add_multiple(vector + s->size, cimag(weights[k]), s->basis + k * s->size, s->size);
    }
}

static int run_length(double growth)
{
    return (int)fmin(LONGEST_RUN, 4 + 10 / growth);
}

static bool really_grows(const search *s, double *vector, double growth)
{
    int steps = run_length(growth);
    double total = 0;
    normalise(vector, 2 * s->size);
    for (int k = 1; k <= steps; k++) {
        ortis_tangent_apply(s->tangent, vector);
        ortis_tangent_apply(s->tangent, vector + s->size);
        total += log(normalise(vector, 2 * s->size));
        if (!(fabs(total - k * growth) < 0.3 * steps * growth))
            return false;
    }
    return true;
}

/* A state's share is the product of its entries in the right and left eigenvectors, which has no unit. The
 * left one is what remains of any vector when the transposed map is averaged over the oscillation. */
static void find_shares(const search *s, const double *right, double complex value, double *shares)
{
    size_t n = s->size;
    double *power = ortis_copy(s->scope, right, n, sizeof *power), *left = ORTIS_NEW(s->scope, double, 2 * n);
    double complex weight = 1;
    for (int k = 0, steps = run_length(log(cabs(value))); k < steps; k++) {
        ortis_tangent_apply_transposed(s->tangent, power);
        weight *= normalise(power, n) / value;
        add_multiple(left, k * creal(weight), power, n);
        add_multiple(left + n, k * cimag(weight), power, n);
    }
    for (size_t k = 0; k < n; k++)
        shares[k] = hypot(right[k], right[n + k]) * hypot(left[k], left[n + k]);
    ortis_free(left);
    ortis_free(power);
}

/* Takes the largest of the eigenvalues above the floor out of the list; 0 if there is none. */
static double complex take_largest(double complex *values, size_t count, ortis_floor floor)
{
    double complex none = 0, *largest = &none;
    for (size_t k = 0; k < count; k++) {
        double angle = carg(values[k]);
        bool is_mirror = angle < 0 && cimag(values[k]) < -1e-6 * cabs(values[k]);
        if (!is_mirror && fabs(angle) > floor.angle && log(cabs(values[k])) > floor.growth &&
            cabs(values[k]) > cabs(*largest))
            largest = &values[k];
    }
    double complex taken = *largest;
    *largest = 0;
    return taken;
}

ortis_oscillation ortis_find_oscillation(ortis_scope *scope, const ortis_tangent *tangent, ortis_floor floor,
                                         double *shares)
{
    search s = {.scope = scope, .tangent = tangent, .size = tangent->size};
    s.basis = ORTIS_NEW(scope, double, (LIMIT + 3) * s.size);
    double *vector = s.basis + (LIMIT + 1) * s.size, found = 0;
    double complex values[LIMIT], weights[LIMIT];
    project(&s);
    size_t count = s.projection.size;
    ortis_hessenberg_eigenvalues(scope, &s.projection, values);
    double ringing = 0;
    for (size_t k = 0; k < count; k++)
        if (cabs(values[k] - 1) > 2 * (1 - cabs(values[k])))
            ringing = fmax(ringing, carg(values[k]));
    for (int candidates = 0; candidates < MAX_CANDIDATES && found == 0;) {
        double complex value = take_largest(values, count, floor);
        if (value == 0)
            break;
        double growth = log(cabs(value));
        ortis_hessenberg_eigenvector(&s.projection, value, weights);
        double residual = s.projection.at[count][count - 1] * cabs(weights[count - 1]) / cabs(value);
        if (!(residual < 100 * growth))
            continue;
        candidates++;
        expand(&s, weights, vector);
        found = really_grows(&s, vector, growth) ? growth : 0;
        if (found > 0 && shares)
            find_shares(&s, vector, value, shares);
    }
    ortis_free(s.basis);
    return (ortis_oscillation){found, ringing};
}
