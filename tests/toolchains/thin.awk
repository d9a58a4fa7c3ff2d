# Given one stream three times, prints every 12th sample and the symbolized rows that those need.
FNR == 1 { pass++; samples = 0 }
$1 == "sample" { kept = $4 && ++samples % 12 == 0 }
pass == 1 && $1 == "stack" { frames["@" $2] = $3 }
pass == 1 && $1 == "sample" && kept {
	stacks[$9]
	for (i = split(frames[$9], ids, ";"); i; i--)
		addrs[ids[i]]
}
pass == 2 && $1 == "loc" && $2 in addrs { funcs[$8] }
pass < 3 { next }
$1 ~ /^(hotlines|dso|event|end)$/ || $1 == "sample" && kept || $1 == "stack" && ("@" $2) in stacks ||
	$1 ~ /^(addr|loc)$/ && $2 in addrs || $1 == "func" && $2 in funcs {
	OFS = FS
	if ($1 == "sample")
		$10 = "-"
	print
}
