/* The call tree, with its small branches summed. */
#include "common/cost/shown.h"
#include "common/view/outline.h"
#include "common/view/views.h"

/* In percent of the tree: smaller branches are summed, and a smaller sum is not worth its row. */
#define BRANCH_SHOWN_MIN 1.0
#define SUM_SHOWN_MIN 0.5
/* In percent of a step. */
#define RECURSION_NOTED_MIN 1.0

enum { TOTAL_COLUMN = 1 };

/* A row that is still to be added: a step, or the sum of some small ones. */
struct branch {
	struct outline_step *step;
	size_t depth, small_count;
	uint64_t small_period;
};

struct tree {
	const struct report *report;
	struct view *view;
	struct outline outline;
	uint64_t whole; /* that BRANCH_SHOWN_MIN is of */
	bool has_self;
	VEC(struct branch) pending; /* the next last */
};

static uint64_t self_of(const struct outline_step *step)
{
	return step->is_folded ? 0 : step->rest;
}

static void queue_children(struct tree *tree, const struct outline_step *step, size_t depth)
{
	struct outline_step *steps = tree->outline.steps.at;
	struct branch small = { NULL, depth };
	size_t shown;

	vec_each(child, &step->children) {
		if (tree->report->whole ||
		    percent(steps[*child].total, tree->whole) >= BRANCH_SHOWN_MIN)
			continue;
		small.small_count++;
		small.small_period += steps[*child].total;
	}
	shown = step->children.len - small.small_count;
	/* A sum of one may as well have its name. */
	if (percent(small.small_period, tree->whole) >= SUM_SHOWN_MIN && small.small_count == 1)
		shown++;
	else if (percent(small.small_period, tree->whole) >= SUM_SHOWN_MIN)
		vec_add(&tree->pending, small);
	while (shown--)
		vec_add(&tree->pending, (struct branch){ &steps[step->children.at[shown]], depth });
}

static void add_remarks(struct view *view, struct outline_step *step)
{
	bool recurs = percent(step->recursive, step->total) >= RECURSION_NOTED_MIN;

	if (recurs)
		view_add(view, ROLE_END, .words = "recursive");
	if (view_add_end(view, TOTAL_COLUMN, shown_name(step->func), step->total, &step->ends) ||
	    recurs)
		return;
	if (step->last && shown_name(step->last) != shown_name(step->func))
		view_add(view, ROLE_END, .words = "down to", shown_name(step->last));
	else if (step->is_folded && step->func->owner == OWNER_KERNEL)
		view_add(view, ROLE_END, .words = "in the kernel");
}

static void add_step(struct tree *tree, struct outline_step *step, size_t depth)
{
	const struct loc *site = step->site;
	const struct topic call = { TOPIC_CALL,  site ? site->file : NULL, site ? site->line : NONE,
				    step->total, site ? site->func : NULL, step->func },
			   function = { TOPIC_FUNCTION, step->func->file, step->func->line,
					step->total, .func = step->func };
	struct view_cell self = share_cell(tree->view->scale, self_of(step));

	self.text = tree->has_self ? self.text : "";
	view_add(tree->view, ROLE_ENTRY, site ? call : function,
		 CELLS(self, share_cell(tree->view->scale, step->total),
		       { report_place(tree->report, call.file, call.line) },
		       { shown_name(step->func), step->is_own ? TONE_OWN : TONE_LIBRARY }),
		 .depth = depth);
	add_remarks(tree->view, step);
	queue_children(tree, step, depth + 1);
}

void view_tree(struct document *document, const struct report *report, const struct total *total,
	       struct zoom *zoom)
{
	const struct scale scale = report_scale(report, total);
	struct tree tree = { report,
			     view_open(document, "tree", "Call tree",
				       report_scale_name(report, scale), scale,
				       { { "self", AS_SHARE },
					 { "total", AS_SHARE },
					 { "called at", AS_PLACE },
					 { "function", AS_FUNCTION } },
				       .shape = SHAPE_TREE),
			     outline_make(zoom, total->event), .has_self = report->whole };

	tree.view->scale.is_fine = true;
	tree.whole = MIN(tree.outline.steps.at[0].total, scale.whole);
	/* Where libraries do all the work, the names need the room more. */
	vec_each(step, &tree.outline.steps)
		tree.has_self |= percent(self_of(step), tree.whole) >= BRANCH_SHOWN_MIN;
	queue_children(&tree, tree.outline.steps.at, 0);
	while (tree.pending.len) {
		struct branch branch = tree.pending.at[--tree.pending.len];

		if (branch.step)
			add_step(&tree, branch.step, branch.depth);
		else
			view_add(tree.view, ROLE_ENTRY, { TOPIC_MORE },
				 CELLS({ 0 }, share_cell(tree.view->scale, branch.small_period)),
				 units_count(branch.small_count, "smaller call"),
				 .depth = branch.depth);
	}
}
