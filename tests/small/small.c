/* The source that small.tsv refers to. It is never compiled. */
static inline int square(int x)
{
	return x * x; /* "quoted", with a \ and a comment long enough for a narrow screen to cut */
}

int walk(int depth)
{
	int below = depth ? walk(depth - 1) : 0;

	return below + square(depth);
}

int unsampled(void)
{
	return 0;
}

int main(void)
{
	return walk(2) + touch();
}
