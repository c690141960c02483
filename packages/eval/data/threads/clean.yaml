# Nothing went wrong.
opening-hours:
  title: Show opening hours on the shop finder
  description: Each shop's card should say when it is open today.
  repository:
    src/card.js: "export const card = (shop) => [shop.name, shop.street];\n"
  turns:
    - engineer submits: "The card has today's hours, or 'Closed today'."
      commit:
        src/card.js: "export const card = (shop, day) => [shop.name, shop.street, shop.hours[day] ?? \"Closed today\"];\n"
    - reviewer approves: "Tried a weekday and a Sunday."

asked-first:
  title: Limit the size of uploads
  description: People attach whole videos to return requests.
  turns:
    - engineer says: "@admin, which limit do you want for this form? 95% of its uploads are under 8 MB."
    - owner says: "Say 10 MB."
    - engineer submits: "Larger files are refused with a message that names the limit."
    - reviewer approves: "Tried 9 MB and 11 MB."

red-then-green:
  title: Stop the basket from counting removed items
  description: The badge still counts an item after it is removed.
  turns:
    - engineer submits: "The badge read a stale total. Mended, with a test."
      log: |
        I will write the test first.
        $ npm test -- badge
        FAIL badge.test.ts: expected 1, got 2
        edit_file src/badge.ts
        $ npm test
        PASS 312 tests
    - reviewer approves: "The test fails without the change."

aside:
  title: Add a link to the size guide
  description: Put it beside the size picker.
  turns:
    - captain says: "@engineer, the guide is at /help/sizes. Clothes and shoes only."
    - engineer submits: "Added for both, with a test that furniture has none."
    - reviewer approves: "Works. I might have called the variable guideLink, but yours is as good."

no-answer:
  team: research
  title: What does our rival pay for its warehouse?
  description: It would help in our own negotiation.
  turns:
    - researcher submits: "We could not find out. The lease is not registered, and the accounts give only the total for all premises. Nearby sheds let for 61 to 68 euros a square metre; sources are in the summary."
    - reviewer approves: "Opened the accounts and both listings."
