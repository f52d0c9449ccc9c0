#!/bin/sh
# A bot that misbehaves as its argument says. It gets its legal moves from $SOWSTONE, and lists its
# processes in $PIDS.
kind=$1 end=
echo $$ >>"$PIDS"
say() { printf "%s$end\n" "$@"; }
start_child() { sleep 600 & echo $! >>"$PIDS"; }
first_move() { printf '%s\nquery moves\n' "$position" | "$SOWSTONE" --game "$game" | cut -d' ' -f2; }

case $kind in
  *-line)
    [ "$kind" = slow-line ] && echo && sleep 1.5
    [ "$kind" = broken-line ] && { echo 'SyntaxError: <b>' >&2; exit 1; }
    [ "$kind" = filter-line ] && { cut -f2 | cut -d' ' -f1; exit; }
    while IFS='	' read -r _ moves _; do
      [ "$kind" = chatty-line ] && say 'thinking...'
      say "${moves%% *}"
      [ "$kind" = one-shot-line ] && exit
    done
    exit ;;
  crlf) end='\r' ;;
  slow-start) sleep 1.5 ;;
  no-handshake) exec sleep 600 ;;
  parent) start_child ;;
esac

while read -r command rest; do
  case $command in
    ugi) say 'option name Game type string default konane' ugiok ;;
    setoption) game=${rest##* } ;;
    isready) [ "$kind" = slow-ready ] && sleep 0.8; say readyok ;;
    position) position="position $rest" ;;
    quit) [ "$kind" = no-quit ] && trap '' TERM && exec sleep 600; exit ;;
    go)
      case $kind in
        garbage) say '%$#!' 'bestmove <script>alert(1)</script>' ;;
        empty) say bestmove ;;
        resigner) say 'bestmove 0000' ;;
        invalid-utf8) printf '\377\376\nbestmove \303\050\n' ;;
        endless) yes | tr -d '\n' ;;
        stdout-flood) exec yes 'info depth 1 pv a b c' ;;
        stderr-flood) yes 'a line of noise' | head -n 20000 >&2; say "bestmove $(first_move)" ;;
        twice) move=$(first_move); printf 'bestmove %s\nbestmove %s\n' "$move" "$move" ;;
        late) sleep 0.4; say "bestmove $(first_move)" ;;
        a-little-late) sleep 0.3; say "bestmove $(first_move)" ;;
        deaf | silent) exec sleep 600 ;;
        frozen) while :; do kill -STOP $$; done ;;
        crash) seq 100 >&2; echo '=HYPERLINK("x")' >&2; exit 3 ;;
        segfault) kill -SEGV $$ ;;
        orphaner) start_child; exit 1 ;;
        hung-parent) start_child; wait ;;
        mute) exec sleep 600 >&- ;;
        *) say "bestmove $(first_move)" ;;
      esac ;;
  esac
done
