/* Loops of many shapes, for loopannot.bats. A comment in capitals marks a loop statement. */
void sink(int value);

void scale(float *restrict to, const float *restrict from, long count)
{
	for (long i = 0; i < count; i++) /* SCALE */
		to[i] = from[i] * 3;
}

float dot(const float *a, const float *b, long count)
{
	float sum = 0;

	for (long i = 0; i < count; i++) /* DOT */
		sum += a[i] * b[i];
	return sum;
}

void fill(int *to, int value, long count)
{
	for (long i = 0; i < count; i++) /* FILL */
		to[i] = value;
}

void nest(int count)
{
	for (int i = 0; i < count; i++)       /* NEST */
		for (int j = 0; j < i; j++) { /* NEST */
			sink(j);
			for (int k = 0; k < j; k++) /* NEST */
				sink(i + j * k);
		}
}

long early(const int *values, long count, int wanted)
{
	for (long i = 0; i < count; i++) { /* EARLY */
		if (values[i] == wanted)
			return i;
		if (values[i] < 0)
			break;
		if (__builtin_expect(values[i] == 7, 0))
			sink(7);
	}
	return -1;
}

int machine(const unsigned char *code, int value)
{
	for (;;) { /* MACHINE */
		switch (*code++) {
		case 0:
			return value;
		case 1:
			value += 3;
			break;
		case 2:
			sink(value);
			break;
		case 3:
			while (value > 9) /* MACHINE */
				sink(value--);
			break;
		case 4:
			value *= *code;
			break;
		case 5:
			value ^= 77;
			break;
		default:
			sink(0);
		}
	}
}

void jumps(int value)
{
again:
	sink(value);
	if (--value > 0)
		goto again;
}

/* The unlikely branch is laid out last, and jumps back. */
void backward(int value)
{
	if (__builtin_expect(value == 3, 0))
		sink(1);
	sink(2);
	sink(value);
	sink(4);
	sink(5);
}

double mixed(unsigned value, unsigned by, long *counter)
{
	double sum = 0;

	do { /* MIXED */
		value /= by;
		sum = __builtin_sqrt(sum + 2);
		__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
		sink(1);
	} while (value);
	return sum;
}
