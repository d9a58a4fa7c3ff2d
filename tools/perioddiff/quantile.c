#include "quantile.h"

#include <math.h>

/* Student's distribution, by its finite series for whole degrees of freedom. */
static double student_within(double t, size_t freedom)
{
	double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle), sum = 0;
	double term = freedom % 2 ? cosine : 1;

	for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	return freedom % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

double quantile(double chance, size_t freedom)
{
	double low = 0, high = 1e9;

	for (int step = 0; step < 60; step++) {
		double middle = (low + high) / 2;
		double beyond =
			freedom ? 1 - student_within(middle, freedom) : erfc(middle / M_SQRT2);

		if (beyond > chance)
			low = middle;
		else
			high = middle;
	}
	return high;
}
