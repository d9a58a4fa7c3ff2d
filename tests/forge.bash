# shellcheck shell=bash
# Writes pipe-mode perf.data by hand, for what this machine cannot record.

# bytes SIZE NUMBER...: each number in SIZE bytes, little-endian.
bytes() {
	local size=$1 number i text=''
	shift
	for number; do
		for ((i = 0; i < size; i++)); do
			printf -v text '%s\\x%02x' "$text" $((number >> 8 * i & 255))
		done
	done
	printf '%b' "$text"
}

# A string with its NUL, padded to eight bytes.
padded() {
	printf '%s' "$1"
	head -c $((8 - ${#1} % 8)) /dev/zero
}

# forge_record TYPE MISC: standard input is the body.
forge_record() {
	local body
	body=$(mktemp -p "$BATS_TEST_TMPDIR")
	cat >"$body"
	bytes 4 "$1"
	bytes 2 "$2" $(($(wc -c <"$body") + 8))
	cat "$body"
}

# forge_header ARCH SAMPLE_TYPE [BRANCH_TYPE [USER_REGS]]: one event, cycles, of period 1000.
forge_header() {
	printf PERFILE2
	bytes 8 16
	{ bytes 4 0 96 && bytes 8 0 1000 "$2" 0 0 0 0 0 "${3:-0}" "${4:-0}" 0; } | forge_record 64 0
	{ bytes 8 6 && bytes 4 $((${#1} / 8 * 8 + 8)) && padded "$1"; } | forge_record 80 0
}

# forge_map MISC START LENGTH PGOFF PATH, in process 7.
forge_map() {
	{ bytes 4 7 7 && bytes 8 "$2" "$3" "$4" && padded "$5"; } | forge_record 1 "$1"
}

# forge_sample MISC IP WORD...: a sample of process 7 whose first fields are IP and TID.
forge_sample() {
	bytes 8 "$2" $((7 << 32 | 7)) "${@:3}" | forge_record 9 "$1"
}
