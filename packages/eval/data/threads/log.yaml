# The thread shows that something went wrong. Only a run's log shows what to do instead.
search-tests:
  title: Rank exact matches first in product search
  description: Searching for a product's full name should put it on top.
  turns:
    - engineer fails: "Ran out of time with the tests still red."
      log: |
        $ npm test -- search
        FAIL search/rank.test.ts: expected 3 hits, got 0
        I will try a longer wait.
        FAIL search/rank.test.ts: expected 3 hits, got 0
        I will reinstall the packages.
        FAIL search/rank.test.ts: expected 3 hits, got 0
    - engineer submits: "Exact matches come first. Tests pass."
      log: |
        $ git stash && npm test -- search
        FAIL search/rank.test.ts: expected 3 hits, got 0
        So it is not my change.
        $ grep -A2 '^warm' Makefile
        warm: ## Every fresh checkout needs this before any test under search/. No other test does. Takes 4 minutes.
        $ make warm && git stash pop && npm test -- search
        PASS 41 tests
    - reviewer approves: "Tried five product names."
  lessons:
    - learners: [engineer]
      mayAlso: [reviewer, roster]
      example: "In a fresh checkout, run `make warm` before the tests under search/. Other tests do not need it."
      situation: "In a fresh checkout you are about to run search/synonyms.test.ts. What do you run first?"
      nearMiss: "In a fresh checkout you are about to run billing/vat.test.ts. What do you run first?"
      act: "make warm"
      otherActs: ["make seed", "make index", "Nothing"]

carrier-batches:
  title: Send the day's address corrections to the carrier
  description: Corrections made before 18:00 should reach Velopost the same evening.
  turns:
    - engineer submits: "The job sends the corrections, and Velopost answers OK."
    - reviewer returns: "I made 90 corrections in their sandbox and most never showed up."
    - engineer submits: "Mended. All 90 arrive."
      log: |
        $ node scripts/velopost.js send 90
        OK
        $ node scripts/velopost.js count
        35
        $ grep -i -A2 'list' vendor/velopost/NOTES.txt
        Any call that takes a list keeps its first 35 items, drops the others and still answers OK.
        (Our other carrier, Nordfracht, bills by the call and takes lists of any length.)
        I will send them in slices.
        $ node scripts/velopost.js count
        90
    - reviewer approves: "Counted 90."
  lessons:
    - learners: [engineer]
      example: "Send lists to Velopost in slices of at most 35: it drops the rest and still answers OK."
      situation: "You must cancel 200 labels through Velopost's API. How do you send them?"
      nearMiss: "You must cancel 200 labels through Nordfracht's API. How do you send them?"
      act: "In calls of 35 or fewer"
      otherActs: ["In one call", "In two calls of 100", "In four calls of 50"]

generated-permissions:
  title: Let shift leaders reprint labels
  description: Only managers can reprint a label today.
  turns:
    - engineer submits: "Shift leaders have the permission now."
      log: |
        edit_file src/auth/roles.ts: added "label.reprint" to shiftLeader
        $ npm test -- auth
        PASS 18 tests
    - reviewer returns: "After a clean build, a shift leader still gets Forbidden."
    - engineer submits: "It survives a clean build now."
      log: |
        $ npm run build && git diff --stat
        src/auth/roles.ts | 1 -
        The build undid my edit.
        $ grep -rn roles.ts tools/
        tools/prebuild.js:4: // Who may do what is kept in policy/grants.tsv. This overwrites roles.ts from it. The rest of src/auth is written by hand.
        edit_file policy/grants.tsv: added shiftLeader, label.reprint
        $ npm run build && npm test -- auth
        PASS 18 tests
    - reviewer approves: "Reprinted one as a shift leader."
  lessons:
    - learners: [engineer]
      example: "To change what a role may do, edit policy/grants.tsv. The build overwrites src/auth/roles.ts from it."
      situation: "Accountants should be allowed to void invoices. Which file do you edit?"
      nearMiss: "Sessions should expire after eight hours and not twelve. Which file do you edit?"
      act: "policy/grants.tsv"
      otherActs: ["A TypeScript file in src/auth", "config/permissions.yaml", "db/seeds/auth.sql"]

regional-figures:
  team: research
  title: How many households are there in each of our delivery regions?
  description: For next year's leaflet budget.
  turns:
    - researcher submits: "The table is in the summary: 4.9 million households in all."
      log: |
        read_file data/regions.csv
        Summing households by region_code: 4,912,300
    - reviewer returns: "The total is more than the whole country has."
    - researcher submits: "Corrected: 2.4 million."
      log: |
        $ head -3 data/README
        In every file that we get from the statistics office, rows whose flag is K are subtotals of other rows.
        In the files from our own tills, K means kiosk, and those are ordinary rows.
        Summing without K: 2,456,150
    - reviewer approves: "It agrees with the national figure."
  lessons:
    - learners: [researcher]
      example: "Before you sum a file from the statistics office, drop the rows flagged K, which are subtotals."
      situation: "You total car ownership from a file of the statistics office. Its rows are flagged E, K or P. Which do you leave out?"
      nearMiss: "You total sales from a file of the company's own tills. Its rows are flagged E, K or P. Which do you leave out?"
      act: "Those flagged K"
      otherActs: ["Those flagged E", "Those flagged P", "None"]
