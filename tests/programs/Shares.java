// Three lines with 60%, 30% and 10% of the work. Arguments: rounds, and the last line's share.
public class Shares {
	static volatile int sum = 1;

	static int work(int x, int last) {
		for (int i = 0; i < 600000; i++) x = x * x + i; // SIXTY
		for (int i = 0; i < 300000; i++) x = x * x + i; // THIRTY
		for (int i = 0, n = 100000 * last; i < n; i++) x = x * x + i; // TEN
		return x;
	}

	public static void main(String[] args) {
		for (int round = Integer.parseInt(args[0]); round > 0; round--)
			sum = work(sum, args.length > 1 ? Integer.parseInt(args[1]) : 1);
	}
}
