// Three lines with 60%, 30% and 10% of the work. Arguments: rounds, and the last line's share.
const rounds = Number(process.argv[2]), last = Number(process.argv[3] || 1);

function work(x) {
	for (let i = 0; i < 600000; i++) x = (Math.imul(x, x) + i) | 0; // SIXTY
	for (let i = 0; i < 300000; i++) x = (Math.imul(x, x) + i) | 0; // THIRTY
	for (let i = 0, n = 100000 * last; i < n; i++) x = (Math.imul(x, x) + i) | 0; // TEN
	return x;
}

let sum = 1;
for (let round = 0; round < rounds; round++)
	sum = work(sum);
