format: 1
name: game
store: checklist
plain: true
first: [interview_complete, project_created, code_generated, code_compiles, ready_for_playtest]
repeat: [feature_selected, mini_interview_complete, rules_implemented, ui_implemented, code_compiles, ready_for_playtest]
first_title: Initial Generation
rests_on: [interview_complete]
builds: [code_generated, rules_implemented]
watch: ["src/rules/*.ts"]
notes: [idea, works, fix]
ask_start: Shall we design a game?
ask_continue: How did the playtest go, and what shall we add next?
when_stuck: go back to the last version that worked, or try a simpler rule

checkpoints:
  interview_complete:
    title: Interview complete
    doing: the interview
    next: Finish the interview
    proofs:
      - section: [PROJECT.md, Components, Turn Structure, Round End, Game End]
    questions:
      - {key: idea, ask: "What is your game about?"}
      - {key: components, ask: "What is on the table: cards, a board, dice, tokens?"}
      - {key: turns, ask: "Do players go in turn, all at once, or in phases?"}
      - {key: round_end, ask: "How does a round end?"}
      - {key: game_end, ask: "How does the game end?"}
      - {key: win, ask: "Who wins?"}
      - {key: name, ask: "What shall we call it for now?", cosmetic: true}
  project_created:
    title: PROJECT.md created
    proofs: [{exists: [PROJECT.md, STATE.md]}]
  code_generated:
    title: Code generated
    proofs: [{exists: "src/rules/*.ts"}]
  feature_selected:
    title: Feature selected
  mini_interview_complete:
    title: Mini-interview complete
    free_answers: true
    optional: true
  rules_implemented:
    title: Rules implemented
    doing: the rules
    optional: true
    questions: [{key: action, ask: "Which action does this feature add?", for_agent: true}]
  ui_implemented:
    title: UI implemented
    optional: true
  code_compiles:
    title: Code compiles
  ready_for_playtest:
    title: Ready for playtest
    proofs: [above]
