#!/usr/bin/env bats
# Cost by thread and by pool, and waiting beside CPU, on made-up streams.
load helpers

# stream EVENT: the main thread spins, sleeps and waits for a lock; two workers compute; and under
# `wall` forty more of that name only wait.
stream() {
	printf '%s\n' 'int main() {' 'spin();' 'usleep(500000);' 'lock(&m);' '}' 'void work() {' 'crunch();' 'cond_wait(&c);' '}' >app.c
	{
		cat <<-END
			hotlines 1
			meta elapsed 1400000000
			event $1 ns -
			dso 1 /opt/app - offset
			dso 2 [waiting] - jit
			dso 3 [kernel.kallsyms] - kernel
			func 1 1 main $PWD/app.c 1
			func 2 1 work $PWD/app.c 6
			func 3 2 [blocked] - -
			func 4 3 __x64_sys_nanosleep - -
			func 5 3 __x64_sys_futex - -
			func 6 2 [runnable] - -
			thread 1 10 10 app -
		END
		for i in 2:1:main 3:1:main 4:1:main 7:2:work 8:2:work; do
			IFS=: read -r line func name <<<"$i"
			echo "addr $line 1 $line" && echo "loc $line 0 $name $PWD/app.c $line - $func"
		done
		for i in '13 2 [blocked] 3' '14 3 __x64_sys_nanosleep 4' '15 3 __x64_sys_futex 5' '16 2 [runnable] 6'; do
			read -r id dso name func <<<"$i"
			echo "addr $id $dso $id" && echo "loc $id 0 $name - - - $func"
		done
		printf 'stack %s\n' '1 2' '2 13;14;3' '3 13;15;4' '4 7' '5 13;15;8' '6 16;7'
		for i in $(seq 2 43); do echo "thread $i 10 $((i + 10)) worker-$i -"; done
		echo "sample $1 300000000 300 10 10 - - @1 1"
		for i in 2 3; do echo "sample $1 100000000 100 10 $((i + 10)) - - @4 $i"; done
		if [ "$1" = wall ]; then
			echo "sample wall 700000000 1 10 10 - - @2 1"
			echo "sample wall 400000000 1 10 10 - - @3 1"
			echo "sample wall 50000000 1 10 12 - - @6 2"
			for i in $(seq 4 43); do echo "sample wall 1400000000 1 10 $((i + 10)) - - @5 $i"; done
		fi
		echo end
	} | tr -s ' ' '\t' | periodagg "${@:2}" | srcannot 2>/dev/null
}

@test "bythread has each thread's samples, and sums to the total" {
	stream cpu-clock | pick bythread 3,5,6,9,10,11,12 | rows_are '300000000 300000000 300 app 10 10 1' \
		'100000000 100000000 100 worker-2 10 12 2' '100000000 100000000 100 worker-3 10 13 3'
	stream cpu-clock --focus work | pick bythread 9 | rows_are worker-2 worker-3
}

@test "the report lists pools by name, each with its hottest line" {
	stream cpu-clock | totext | sed -n '/^Threads/,/^$/p' | tr -s ' ' | sed '1d; /^$/d' |
		diff - <(printf '%s\n' ' 60.0% main thread app.c:2 spin();' ' 40.0% 2 threads worker-* app.c:7 crunch();')
}

@test "one thread gets no table" {
	stream cpu-clock --tid 10 | totext >report
	has spin <report
	run ! grep ^Threads report
}

@test "CPU and waiting stand side by side, and forty idle workers bury nothing" {
	stream wall | totext | sed '/^Source around/,$d; /^$/d; /^No lines/,$d' | tr -s ' ' | diff - <(
		cat <<-'END'
			app: 1.40 s elapsed; main thread 300 ms on CPU, 1.10 s waiting; other threads 200 ms on CPU
			Time of the main thread
			 CPU waiting
			 - 700 ms app.c:3 usleep(500000); nanosleep
			 - 400 ms app.c:4 lock(&m); futex
			 300 ms - app.c:2 spin();
			Time of 2 threads worker-* (summed)
			 CPU waiting
			 200 ms 50.0 ms app.c:7 crunch(); for a CPU
			Threads that only wait (summed)
			 CPU waiting
			 - 56.00 s 40 threads worker-* app.c:8 cond_wait(&c); futex
		END
	)
}

@test "the editor's list starts from the threads that work" {
	stream wall | totext --format quickfix >list
	head -n 1 list | has '^app.c:3:.*waiting in nanosleep'
	run ! grep app.c:8 list
}

@test "a number within a thread's name is no counter" {
	stream cpu-clock | sed 's/worker-2\t/C1 Compiler0\t/; s/worker-3\t/C2 Compiler0\t/' | periodagg |
		pick pool 3,4,5 | rows_are 'app 1 main' 'C1 Compiler0 1 working' 'C2 Compiler0 1 working'
}

@test "a line where one of the idle threads waits is shown too" {
	stream wall | sed '/^sample.*\t43$/s/@5/@2/' | periodagg | srcannot 2>/dev/null | totext |
		sed -n '/^Threads that only/,/^$/p' | has -E '1.40 s +app.c:3 +usleep'
}
