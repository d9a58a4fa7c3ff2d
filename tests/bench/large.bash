# shellcheck shell=bash disable=SC2154 # run sets results, scratch and summary
# A large C++ program with full debug information: Ceph's osdmaptool, as Debian builds it, building and
# balancing a made-up cluster. scripts/bootstrap installs its library; the tool is only unpacked.

fetch_large_program() (
	local id

	cd "$results/large" || exit
	dpkg -s librados2-dbg >/dev/null 2>&1 || die "librados2-dbg is missing; run: scripts/bootstrap bench"
	apt-get -qq download ceph-base ceph-base-dbg || die "Debian's ceph-base could not be fetched; run apt-get update"
	dpkg-deb --fsys-tarfile ceph-base_*.deb | tar -x ./usr/bin/osdmaptool
	id=$(readelf -n usr/bin/osdmaptool | sed -n 's/.*Build ID: //p')
	dpkg-deb --fsys-tarfile ceph-base-dbg_*.deb | tar -x "./usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	rm ./*.deb
)

record_large_program() (
	local tool='usr/bin/osdmaptool --no-config-file map'

	cd "$results/large" || exit
	perf record -q -N -e cpu-clock:u -F 1000 --call-graph dwarf,65528 -o large.data sh -ec "
		$tool --createsimple 4000 --with-default-pool --pg_bits 1 --clobber
		$tool --mark-up-in --dump json --tree --health --upmap /dev/null --upmap-deviation 1" >/dev/null
) >"$results/large.log" 2>&1

large_rows() {
	local data=$scratch/large/large.data report

	is_selected large-report || is_selected large-floor || is_selected large-second-report || return 0
	mkdir -p "$results/large"
	[ -e "$results/large/usr/lib" ] || fetch_large_program
	record_large_program || die "Ceph could not be recorded; see $results/large.log"
	report="hotlines --sym-dir $scratch/large/usr $data"
	bash -c "$report --format tsv --fold" | addresses_asked >"$results/large/addresses"
	time_row large-report 1/8 "$report" "perf report --children --stdio -i $data" once
	second_report_row large-second-report 1/8 crush_do_rule "--sym-dir $scratch/large/usr $data"
	time_row large-floor - "$report" "llvm-symbolizer --output-style=JSON <$scratch/large/addresses"
}
