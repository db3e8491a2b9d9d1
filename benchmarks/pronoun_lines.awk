# Keeps the lines of a task file that have a pronoun and at most `longest` source words, each after
# the line before it. The French Europarl would drown the rest: of its lines without elle, elles or
# ils, only `tenths` in ten are kept.
BEGIN { FS = OFS = "\t" }
function write(line) { sub(/\t[^\t]*$/, "", line); print line, name "#" stretch }
$1 != "" && split($3, words, " ") <= longest &&
($6 !~ /^europarl\// || $1 ~ /elle|ils/ || NR % 10 < tenths) {
  name = $6; sub(/#[0-9]+$/, "", name)
  if (last != NR - 1 || id != $6) { stretch++; if (id == $6) write(before) }
  write($0); last = NR
}
{ before = $0; id = $6 }
