/* Runs plug.so, puts new.so in its place, and runs that. */
#include <dlfcn.h>
#include <stdio.h>

static void use(long rounds)
{
	void *plugin = dlopen("./plug.so", RTLD_NOW);

	((void (*)(long))dlsym(plugin, "run"))(rounds);
	dlclose(plugin);
}

int main(void)
{
	use(60000000);
	if (rename("new.so", "plug.so") < 0)
		return 1;
	use(30000000);
	return 0;
}
