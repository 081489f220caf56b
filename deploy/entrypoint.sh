#!/bin/sh
# Starts nardbot, after a pause that grows while starts follow each other closely. Docker's own pause stops at a
# minute, which is over the 1,000 connections a day at which Discord resets a token.
set -eu

if [ $# -eq 0 ]; then
    case $NARDBOT_DATABASE in
        *://*) record=last-start ;;
        *) record="$(dirname "$NARDBOT_DATABASE")/last-start" ;;
    esac
    started=0 pause=0
    read -r started pause 2>/dev/null <"$record" || true
    if [ $(($(date +%s) - ${started:-0})) -lt 600 ]; then
        pause=$((${pause:-0} * 2 + 1))
        [ "$pause" -le 300 ] || pause=300
        echo "The last start was under ten minutes ago; waiting $pause s." >&2
        trap 'kill $!; exit 0' TERM INT
        sleep "$pause" &
        wait $!
    else
        pause=0
    fi
    # If the folder cannot be written, nardbot says so better.
    echo "$(date +%s) $pause" 2>/dev/null >"$record" || true
fi
exec nardbot "$@"
