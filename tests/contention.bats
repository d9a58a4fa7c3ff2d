#!/usr/bin/env bats
# Spinning and locked instructions: the sync column of loc, and the last columns of byvia.
load helpers

# marks_of BINARY LIST: samples each address that starts a line of LIST; prints it with its sync.
marks_of() {
	awk -v binary="$PWD/$1" 'BEGIN { OFS = "\t"; print "hotlines", 1; print "dso", 1, binary, "-", "offset" }
		{ print "addr", NR, 1, $1; print "stack", NR, NR; print "sample", "cycles", 1, 1, 1, 1, "-", "-", "@" NR, "-" }
		END { print "end" }' "$2" | symbatch 2>/dev/null | awk -F '\t' '$1 == "loc" && !$3 { print $9, $13 }'
}

@test "symbatch marks the instructions that objdump shows to be locked or a pause, and the next" {
	[ "$(uname -m)" = x86_64 ] || skip 'x86 only'
	cat >sync.c <<-'END'
		long count;
		long sync(long *at, long n) {
			long a = n, b = n, c = n; /* -0x10(%rbp) ends in the byte of a lock prefix */
			b = a; c++; a += 0xf0f0f0f0f0f0f0; b ^= 0x87;
			__atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST);
			__atomic_store_n(at, a, __ATOMIC_SEQ_CST);
			while (!__sync_bool_compare_and_swap(at + n, b, c))
				__builtin_ia32_pause();
			return a + b + c;
		}
	END
	for level in -O0 -O2; do
		cc -g "$level" -w -shared -fPIC -o sync.so sync.c
		objdump --disassemble=sync --no-show-raw-insn sync.so | awk '/^ *[0-9a-f]+:\t/ {
			own = $2 == "pause" ? "pause" : $2 == "lock" || ($2 == "xchg" && /\(/) ? "locked" : ""
			print substr($1, 1, length($1) - 1), before ? before : own ? own : "-"
			before = own
		}' >expected
		[ "$(grep -c locked expected)" -ge 5 ]
		grep -q pause expected
		marks_of sync.so expected | same_rows expected -
	done
}

# Line 2 has a locked instruction; 3 calls a stripped libgomp; 4 a named barrier; 5 a spin lock.
stream() {
	tr -s ' ' '\t' <<-'END' | periodagg
		hotlines 1
		event wall ns -
		dso 1 /opt/app - offset
		dso 2 /usr/lib/libgomp.so.1 - offset
		dso 3 /usr/lib/libc.so.6 - offset
		dso 4 [waiting] - jit
		func 1 1 main /src/app.c 1
		func 2 2 [unknown] - - 100
		func 3 2 [unknown] - - 200
		func 4 2 GOMP_barrier - - 300
		func 5 3 pthread_spin_lock - - 100
		func 6 4 [blocked] - -
		addr 1 1 1
		addr 2 1 2
		addr 3 1 3
		addr 4 1 4
		addr 5 1 5
		addr 6 2 101
		addr 7 2 102
		addr 8 2 201
		addr 9 2 301
		addr 10 3 101
		addr 11 4 1
		loc 1 0 main /src/app.c 2 - 1
		loc 2 0 main /src/app.c 2 - 1 - - - - locked
		loc 3 0 main /src/app.c 3 - 1
		loc 4 0 main /src/app.c 4 - 1
		loc 5 0 main /src/app.c 5 - 1
		loc 6 0 [unknown] - - - 2 - - - - pause
		loc 7 0 [unknown] - - - 2
		loc 8 0 [unknown] - - - 3
		loc 9 0 GOMP_barrier - - - 4
		loc 10 0 pthread_spin_lock - - - 5 - - - - locked
		loc 11 0 [blocked] - - - 6
		stack 1 1
		stack 2 2
		stack 3 6;8;3
		stack 4 7;8;3
		stack 5 8;3
		stack 6 9;4
		stack 7 11;9;4
		stack 8 10;5
		sample wall 1 1 1 1 - - @1 -
		sample wall 900 1 1 2 - - @2 -
		sample wall 400 1 1 1 - - @3 -
		sample wall 20 1 1 1 - - @4 -
		sample wall 3 1 1 1 - - @5 -
		sample wall 200 1 1 2 - - @6 -
		sample wall 100 1 1 2 - - @7 -
		sample wall 50 1 1 2 - - @8 -
		end
	END
}

@test "byvia tells how much of a line is locked and how much spins; a wait does neither" {
	stream | pick byvia 3,10,16,17 | rows_are '901 2 900 0' '423 3 0 420' '300 4 0 200' '50 5 0 50'
}
