#!/bin/sh
# Runs the study, then asks what it shows. README.md explains each step.
set -eu

output=$(python "$(dirname "$0")/study.py")
names=$(echo "$output" | tail -n 1)
plain=${names% *}
guided=${names#* }

echo "== Scores"
plumbline compare "$plain" "$guided"

echo "== Head to head"
plumbline pairwise "$plain" "$guided" --model openai:gpt-4o \
  --criteria "Makes a reader want to see the film, without giving its ending away"

echo "== How the plain prompt gets facts wrong"
plumbline experiments failures "$plain" --key facts

echo "== Quality against cost"
plumbline experiments list 'prompt_version starts with "tweet_" order by appeal desc' --dataset "film plots"
