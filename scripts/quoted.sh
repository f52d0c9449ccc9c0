# Prints its arguments as words for a shell. Other scripts include it.
quoted() {
  for word; do printf "'%s' " "$(printf %s "$word" | sed "s/'/'\\\\''/g")"; done
}
