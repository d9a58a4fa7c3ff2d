# Three lines with 60%, 30% and 10% of the work. Arguments: rounds, and the last line's share.
import sys


def work(x, last):
    for i in range(6000): x = (x * x + i) % 65521  # SIXTY
    for i in range(3000): x = (x * x + i) % 65521  # THIRTY
    for i in range(1000 * last): x = (x * x + i) % 65521  # TEN
    return x


for _ in range(int(sys.argv[1])):
    work(1, int((sys.argv + [1])[2]))
