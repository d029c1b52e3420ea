/* Computes the figures across benchmarks. It does no I/O. */
#ifndef ANALYSIS_COMPUTE_OVERALL_FIGURES_H
#define ANALYSIS_COMPUTE_OVERALL_FIGURES_H
#include "daemon/analysis/figures/index.h"
#include "metrics/compare/overall.h"

struct overall_builder;

struct overall_builder *overall_builder_new(void);
void overall_builder_free(struct overall_builder *builder);

/* Borrows the result, and takes over its profile. Leave hidden benchmarks out. */
void overall_builder_add(struct overall_builder *builder, const struct result *result,
                         struct profile *profile, int64_t id);

/* The figures borrow from the arena alone. The loader is that of overall_new(). */
bool overall_builder_finish(const struct overall_builder *builder, profile_loader *load,
                            void *context, struct overall_figures *out, struct arena *arena);
#endif
