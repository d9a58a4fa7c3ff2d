#include "running.h"

static void add_mapping(void *context, const struct mapped *mapped)
{
	struct running *running = context;
	const struct held_file file = mapped_hold(mapped);
	struct binary *binary = binary_open_held(file.path, file.fd);

	mapped_let_go(file);
	if (binary)
		vec_add(&running->files, (struct running_file){ *mapped, binary });
}

void running_open(struct running *running, const char *pids)
{
	struct str list = str_of(text_or(pids, ""));

	for (uint64_t pid; str_take_dec(&list, &pid); str_skip(&list, ","))
		mapped_each(pid, add_mapping, running);
}

void running_keep(struct running *running)
{
	vec_each(file, &running->files) {
		kept_store_replaced(&file->mapped, file->binary);
		binary_close(file->binary);
	}
}
