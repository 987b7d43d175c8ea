# Doxygen's view of a header: namespace detail is left out, but for the classes whose members public
# types inherit or return. Each line keeps its number.

function flush(keep, i) {
  for (i = 0; i < held; ++i) print keep ? lines[i] : ""
  held = 0
}

!closer && /^namespace (weft::)?detail(::[a-z]+)? \{$/ { closer = "}  // namespace " $2; print; next }
$0 == closer { flush(0); closer = "" }
/^inline .* detail::[a-z_]+\(/ { hiding = 1 }
hiding { print ""; hiding = $0 !~ /}$/; next }
!closer { print; next }

/^class (Reader|Navigation|Links|ScheduleBase|Structure|GuardedNavigation|GuardedQuery) .*\{$/ {
  flush(1)
  keeping = 1
}
keeping { print; keeping = $0 != "};"; next }
{ lines[held++] = $0 }
!/^(\/\/\/|template )/ { flush(0) }
