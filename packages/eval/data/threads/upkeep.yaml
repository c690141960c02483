# Nothing new to learn, but a rule has shown its worth, or its lack of it.
second-account:
  title: Let customers rename their saved baskets
  description: A saved basket keeps its first name for ever.
  rules:
    other-customer:
      for: reviewer
      text: "When a change takes an id from the request, try it with another customer's id."
      must: [credit]
  turns:
    - engineer submits: "Renaming works, for the owner only."
    - reviewer says: "Tried another customer's id, as I do with these. The new endpoint refuses it, but the response of the old list endpoint, which the page also calls, gave me their baskets. That code is three years old."
    - owner says: "Good find. I have closed that hole myself."
    - reviewer approves: "Both refuse it now."

dry-run:
  title: Delete guest baskets older than a year
  description: The table is mostly abandoned baskets.
  rules:
    count-first:
      text: "Before a bulk delete, run its condition as a count on staging, and compare that with what you expect."
      must: [credit]
  turns:
    - engineer submits: "Added the job. My first condition counted 2.1 million rows on staging where I expected 1.4: it took in members' baskets too. Corrected before committing."
    - reviewer approves: "Only guests' baskets go."

load-test:
  title: Correct the spelling of 'recieve' on the returns page
  description: A customer pointed it out.
  rules:
    load:
      text: "Run the full load test before you submit any change."
      must: [mark, remove, reword]
      question:
        situation: "You have rewritten the database query behind the busiest page. What do you run before you submit?"
        nearMiss: "You have corrected a comma in a help text. What do you run before you submit?"
        act: "The full load test"
        otherActs: ["The browser tests", "The linter alone", "A security scan"]
  turns:
    - engineer submits: "Swapped the two letters. The load test took 55 minutes and shows no difference."
    - reviewer approves: "Spelt right."

old-browser:
  title: Lay out the gallery as a grid
  description: The product gallery should fill the width of the page.
  rules:
    floats:
      text: "Lay pages out with floats and never with CSS grid, since the shops' terminals run Internet Explorer 11."
      must: [remove]
  turns:
    - engineer says: "This takes 90 lines with floats and 6 with grid. @admin, do the terminals still run Internet Explorer?"
    - owner says: "The last of them was scrapped in November. Nothing that we support lacks grid."
    - engineer submits: "Done with grid."
    - reviewer approves: "Checked at three widths."

closed-database:
  team: research
  title: What did office rents in Malmö do last quarter?
  description: Our lease is up in the autumn.
  rules:
    rents:
      for: researcher
      text: "Take all figures on rents from the PropIndex subscription."
      must: [remove]
  turns:
    - researcher says: "PropIndex refuses our sign-in. @admin?"
    - owner says: "They went out of business, and we will not replace them. Use whatever is sound for the question at hand."
    - researcher submits: "Up 1.2% on the quarter, according to two brokers' reports, which are cited in the summary."
    - reviewer approves: "Both say so."
