_min_copier_version: "9.10.0"
_subdirectory: scaffold
_answers_file: .copier-answers.didp.yml
_skip_if_exists: [/iteration_state.yaml, /.didp/config.yaml]
# Or an update would turn a deleted state file into an idle one.
_exclude:
  - "[=% if _copier_operation == 'update' %=]/iteration_state.yaml[=% endif %=]"
_message_after_copy: |
  didp is installed. Commit the new files, and type /didp[=% if didp_games %=] or /design-game[=% endif %=] in Claude Code.
  If the project runs Biome, `.didp/didp doctor` says what to exclude.

# The files of the manifest are included: skill/ by the stub in scaffold/, and scripts/didp/ and
# templates/ by the bundle. With delimiters that occur in none of them, that is a plain copy.
_envops:
  block_start_string: "[=%"
  block_end_string: "%=]"
  variable_start_string: "[=["
  variable_end_string: "]=]"
  comment_start_string: "[=#"
  comment_end_string: "#=]"
  keep_trailing_newline: true
  cache_size: -1  # or the bundle, which has over 400 files, is compiled again for its checksum

# `games` is no question, or a bare `copier copy` would need a terminal. It comes from --data, and
# on an update from the answers file.
didp_games:
  type: bool
  when: false
  default: "[=[ games | default(true) ]=]"

didp_files:
  type: json
  when: false
  default: '[=% include "manifest.yml" %=]'

didp_skills:
  type: json
  when: false
  default: >-
    [=[ (didp_files if didp_games else didp_files | rejectattr("game"))
    | selectattr("part", "eq", "skill") | list | to_json ]=]
