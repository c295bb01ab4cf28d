# Draws the table call_ratios, given as CSV, as an SVG chart on a log scale.

function x(ratio) {
	return 400 + (log(ratio) / log(2) + 1) * 52
}

BEGIN { FS = "," }

NR > 1 {
	y = 24 * NR
	left = $3 < 1 ? x($3) : x(1)
	right = $3 < 1 ? x(1) : x($3)
	bars = bars sprintf("<text x='10' y='%d'>%s</text><text x='170' y='%d' fill='#555'>%s</text>\n", y + 12, $1, y + 12, $2)
	bars = bars sprintf("<rect x='%.1f' y='%d' width='%.1f' height='16' fill='%s'/>\n",
		left, y, right - left, $3 < 1 ? "#c9772b" : "#5b8fc0")
	bars = bars sprintf("<path d='M%.1f %dH%.1f' stroke='#000'/>\n", x($4), y + 8, x($5))
	bars = bars sprintf("<text x='%.1f' y='%d'>%s</text>\n", (x($5) > right ? x($5) : right) + 6, y + 12, $3)
}

END {
	height = 24 * NR + 32
	printf "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='%d' font-family='sans-serif' font-size='13'>\n", height
	print "<rect width='100%' height='100%' fill='#fff'/>"
	print "<g font-weight='bold'><text x='10' y='18'>idgen</text><text x='170' y='18'>against</text>"
	print "<text x='400' y='18'>times as fast (median and quartiles)</text></g>"
	for (ratio = 0.5; ratio <= 64; ratio *= 2)
		printf "<path d='M%.1f 42V%d' stroke='#ddd'/><text x='%.1f' y='38' text-anchor='middle' fill='#555'>%s</text>\n",
			x(ratio), height - 6, x(ratio), ratio
	printf "%s</svg>\n", bars
}
