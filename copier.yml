_min_copier_version: "9.10.0"
_subdirectory: scaffold
_answers_file: .copier-answers.didp.yml
_skip_if_exists: [/iteration_state.yaml, /.didp/config.yaml]
# Or an update would turn a deleted state file into an idle one.
_exclude:
  - "[=% if _copier_operation == 'update' %=]/iteration_state.yaml[=% endif %=]"
_message_after_copy: |
  didp is installed. Commit the new files, and type /didp or /design-game in Claude Code.

# skill/, scripts/didp/ and templates/ reach a project through the one stub in scaffold/, which
# includes each file of the manifest. With delimiters that occur in none of them, that is a plain copy.
_envops:
  block_start_string: "[=%"
  block_end_string: "%=]"
  variable_start_string: "[=["
  variable_end_string: "]=]"
  comment_start_string: "[=#"
  comment_end_string: "#=]"
  keep_trailing_newline: true

didp_files:
  type: yaml
  when: false
  default: '[=% include "manifest.yml" %=]'
