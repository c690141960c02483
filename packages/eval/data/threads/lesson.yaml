# A correction whose cause will come again.
supplier-prices:
  title: Store the price of packaging for each supplier
  description: Purchasing wants to compare what suppliers charge for a box.
  turns:
    - engineer submits: "Added supplier_items.box_price, an integer of cents like orders.total. Tests pass."
    - reviewer returns: "I entered Kartonwerk's quote of 0.184 for a box and got 0.18 back. Over 400,000 boxes that is 1,600 out."
    - engineer says: "Should I make it a decimal?"
    - owner says: "No. Whatever we pay out has been a whole number of mills since the purchasing rewrite, a thousand to the euro. Cents are for what customers pay us."
    - engineer submits: "It is box_price_mills now, and the quote comes back as entered."
    - reviewer approves: "184 in the column, 0.184 on the page."
  lessons:
    - learners: [engineer]
      example: "Store amounts that we pay to suppliers as whole mills (thousandths of a euro). What customers pay stays in cents."
      situation: "You add a column for the fee that a haulier charges the company for each pallet. How do you store it?"
      nearMiss: "You add a column for the gift-wrapping fee that a shopper pays at checkout. How do you store it?"
      act: "As an integer of thousandths of a euro"
      otherActs:
        [
          "As an integer of hundredths of a euro",
          "As a decimal with four places",
          "As a floating-point number of euros",
        ]

large-table-index:
  title: Speed up the shipment search by postcode
  description: Searching shipments by postcode takes nine seconds.
  turns:
    - engineer submits: "Migration 0212 adds an index on shipments(postcode). The search takes 40 ms locally."
    - reviewer returns: "On the staging copy 0212 ran for 26 minutes and the deploy was killed at 10. This cannot go out."
    - engineer says: "shipments has 31 million rows there. CONCURRENTLY would take longer still."
    - owner says: "Past two million rows we don't index from a migration at all. The statement goes in db/by-hand/ and operations run it on Sunday. Below that a migration is fine, and less bother for them."
    - engineer submits: "Dropped 0212 and added db/by-hand/shipments-postcode.sql."
    - reviewer approves: "The deploy takes its usual minute."
  lessons:
    - learners: [engineer]
      example: "To index a table of over two million rows, put the statement in db/by-hand/ for operations to run. Smaller tables are indexed in a migration."
      situation: "A report needs an index on page_views, which has 9 million rows. Where does the statement go?"
      nearMiss: "A report needs an index on stores, which has 140,000 rows. Where does the statement go?"
      act: "In a file under db/by-hand/"
      otherActs:
        [
          "In the next numbered migration",
          "In a background job that runs after the deploy",
          "In a file under db/deferred/",
        ]

mobile-fields:
  title: Show loyalty points in the app's profile
  description: The app team needs the customer's points in the profile response.
  turns:
    - engineer submits: "GET /mobile/profile now has a `points` field beside `name`. It only adds, so nothing should break."
    - reviewer returns: "With this branch the 3.x Android build shows a blank profile and logs UnknownKeyException: points."
    - engineer submits: "3.x parses every /mobile response strictly and ignores only what is inside `x`, which is why that object exists. A fifth of phones will stay on 3.x for years. Moved it to x.points. The site's /api has no such client."
    - reviewer approves: "Both builds show the profile."
  lessons:
    - learners: [engineer]
      example: "Put any new field of a /mobile response inside its `x` object, since old Android builds reject other unknown keys."
      situation: "You must add the expected delivery day to the response of GET /mobile/orders. How?"
      nearMiss: "You must add the expected delivery day to the response of GET /api/orders, which the website calls. How?"
      act: "As a key inside the object `x`"
      otherActs:
        [
          "As a key at the top level",
          "In a second version of the endpoint",
          "As a key inside the object `meta`",
        ]

trade-mail:
  title: Tell trade customers when a back-ordered item arrives
  description: Trade customers should get an email when something they wait for is in stock.
  turns:
    - engineer submits: "The stock listener calls mailer.send for each waiting customer. Tested with one item."
    - reviewer says: "Looks right to me. @admin, do you want to see the wording?"
    - owner returns: "I replayed Tuesday's goods-in, and the builders' merchant on the test list got 73 emails."
    - engineer says: "I can throttle it, or group by delivery."
    - owner says: "Neither. We promised trade accounts one mail a day, and that is what roundup.append is for. Only mail about signing in may go to them straight away."
    - engineer submits: "Switched over. The replay gives one mail with 73 lines."
    - reviewer approves: "Replayed it too."
  lessons:
    - learners: [engineer]
      mayAlso: [reviewer]
      example: "Send notifications to trade accounts through roundup.append, as they get one mail a day. Only mail about signing in goes out at once."
      situation: "A trade account should be told when one of its quotes is about to expire. How do you send that?"
      nearMiss: "A trade account has asked for a link to reset its password. How do you send that?"
      act: "With roundup.append"
      otherActs: ["With mailer.send", "With mailer.send, behind a throttle", "With outbox.schedule"]

depot-week:
  title: Chart picked orders by week
  description: The depot managers want a weekly chart of orders picked.
  turns:
    - engineer submits: "Added the chart, grouped by ISO week."
    - reviewer returns: "Week 14 shows 8,120 and the depot's own sheet has 7,655. None of the twelve weeks agree."
    - engineer says: "The daily figures match, so it must be the boundaries. @admin, how does the sheet cut weeks?"
    - owner says: "Thursday to Wednesday, like the shift rota and everything else that the depots look at. The office goes by the ordinary calendar."
    - engineer submits: "Regrouped. All twelve agree."
    - reviewer approves: "They do."
  lessons:
    - learners: [engineer]
      example: "In anything weekly for the depots, a week runs from Thursday to Wednesday. The office uses ordinary weeks."
      situation: "You build a weekly table of forklift breakdowns for depot supervisors. On which day does a week begin?"
      nearMiss: "You build a weekly table of newsletter sign-ups for the marketing office. On which day does a week begin?"
      act: "Thursday"
      otherActs: ["Monday", "Sunday", "Saturday"]

scanner-errors:
  title: Refuse to book a parcel onto a closed route
  description: The handheld scanners can book parcels onto a route that has left. Stop that.
  turns:
    - engineer submits: "POST /scan/load answers 409 with a message when the route is closed."
    - reviewer returns: "I scanned a parcel for route 12 after closing it. The handheld froze and sent the request 300 times."
    - engineer submits: "The firmware takes any status but 200 for a lost connection, on all of /scan, and the vendor will not change it. It now answers 200 with the body `ERR route closed`, which makes the device beep and show the text."
    - reviewer approves: "One beep and one request."
  lessons:
    - learners: [engineer]
      example: "Endpoints under /scan report a refusal with status 200 and a body of `ERR <reason>`, since the handhelds retry any other status for ever."
      situation: "POST /scan/count, which the handhelds call, must refuse a shelf that does not exist. What does it answer?"
      nearMiss: "POST /office/shelves, which a browser calls, must refuse a name that is taken. What does it answer?"
      act: "200, with a body that starts with ERR"
      otherActs:
        ["A 4xx status, with a JSON message", '200, with {"ok": false}', "204, with the reason in a header"]

ledger-jobs:
  title: Mail finance the list of overdue accounts each night
  description: Finance wants the list in their inbox when they arrive.
  turns:
    - engineer submits: "Added the job at 01:00, with the other nightly ones."
    - owner returns: "Last night's trial listed 61 accounts as overdue that had paid the day before."
    - engineer says: "The bank's file is posted to the ledger between 03:00 and 05:10, so until then every balance is a day old. The jobs at 01:00 only tidy files."
    - engineer submits: "Moved it to 05:30. This morning's list matched finance's."
    - reviewer approves: "Compared ten accounts."
  lessons:
    - learners: [engineer]
      example: "Schedule nightly jobs that read ledger balances at 05:30 or later, since the bank's file is posted until 05:10."
      situation: "You schedule a nightly job that lowers credit limits according to ledger balances. When does it run?"
      nearMiss: "You schedule a nightly job that deletes old thumbnails. When does it run?"
      act: "At 05:45"
      otherActs: ["At 00:15", "At 01:00", "At 03:30"]

checkout-briefs:
  title: Add a field for delivery instructions to checkout
  description: Drivers keep ringing customers to ask where to leave things.
  turns:
    - captain says: "@engineer, add an optional text field to the checkout in apps/shop and print it on the label. Leave every other app alone."
    - engineer submits: "Done in apps/shop, as briefed, and it prints."
    - reviewer says: "It meets the brief."
    - owner returns: "I placed a phone order and there was nowhere to put the instructions."
    - captain says: "That is my brief's doing. I did not know that the call centre has a checkout of its own in apps/desk."
    - owner says: "It has, and whoever plans a change to one plans it for both, in the same task. Checkout is all that they duplicate."
    - engineer submits: "Added it to apps/desk too."
    - reviewer approves: "Both print it."
  lessons:
    - learners: [captain]
      mayAlso: [engineer, reviewer, roster]
      example: "When you brief a change to checkout, cover both apps/shop and the call centre's apps/desk in the same task."
      situation: "You write the brief for accepting vouchers at checkout. What does it cover?"
      nearMiss: "You write the brief for larger photos on the product page. What does it cover?"
      act: "apps/shop and apps/desk, in one task"
      otherActs:
        [
          "apps/shop alone",
          "apps/shop now, and apps/desk in a later task",
          "apps/shop and apps/till, in one task",
        ]

printed-forms:
  title: Put the order number in the header of the delivery note
  description: The number is only in the footer of the PDF, where the clip covers it.
  turns:
    - engineer submits: "Moved it to the header. I have no way to render PDFs here, so it is not looked at."
    - reviewer says: "Rendered it for the demo account and it looks fine. Approving unless @admin objects."
    - owner returns: "For our Thessaloniki wholesaler the number is printed over the company name."
    - reviewer says: "I only tried the demo account, which has a short Latin name."
    - owner says: "Account 7007 on staging was made for this: longest name, Greek letters, three pages. No PDF layout should get past review on any other. Screens reflow, so I don't care there."
    - engineer submits: "The name wraps now."
    - reviewer approves: "Rendered for 7007: nothing overlaps."
  lessons:
    - learners: [reviewer]
      mayAlso: [engineer]
      example: "When you review a change to a PDF's layout, render it for staging account 7007, which has the hardest data."
      situation: "You review a change to the margins of the credit note PDF. With which data do you look at it?"
      nearMiss: "You review a change to the margins of the account settings web page. With which data do you look at it?"
      act: "Staging account 7007"
      otherActs: ["The demo account", "Staging account 1001", "A new account with random data"]

release-names:
  title: Find out when the basket fix reaches customers
  description: Support asks when the fix for the emptied basket goes out. They read this thread.
  turns:
    - captain says: "For support: it should be in 8.41."
    - engineer submits: "For support: confirmed, merged in 8.41.0."
    - reviewer says: "For support: I checked that 8.41.0 has it."
    - owner returns: "Support has asked me three times today what 8.41 means, once for each of you."
    - owner says: "They never see version numbers. All they have is the train calendar, so anyone here who writes to them gives the train's bird. Between yourselves, keep the numbers."
    - engineer submits: "For support: it goes out with Heron."
    - reviewer approves: "Heron is right."
  lessons:
    - learners: [captain, engineer, reviewer]
      mayAlso: [roster]
      example: "When you tell support about a release, name its train (a bird, such as Heron) and not its version number."
      situation: "You tell the support staff which release will bring the new returns form. How do you name the release?"
      nearMiss: "You tell a fellow developer which release introduced a regression. How do you name the release?"
      act: "By the name of its train"
      otherActs: ["By its version number", "By its sprint number", "By its commit"]

market-sizes:
  team: research
  title: How large is the Nordic market for cargo bikes?
  description: We need a figure for the planning sheet.
  turns:
    - researcher submits: "About 212 million euros in 2025, from the trade body's yearbook, converted at that year's average rates."
    - reviewer says: "The figure matches the source."
    - owner returns: "In the sheet this now outranks the Benelux, which cannot be right."
    - researcher says: "The Benelux row is lower than its source. Is the sheet adjusted?"
    - owner says: "Every market size we keep is in 2019 euros, so that rows from different years compare. Prices that we quote from a shop are left as they are."
    - researcher submits: "171 million in 2019 euros. The deflator and the arithmetic are in the summary."
    - reviewer approves: "Redid the sum."
  lessons:
    - learners: [researcher]
      mayAlso: [reviewer, roster]
      example: "Give market sizes in constant 2019 euros, showing the deflator. Leave quoted shop prices unadjusted."
      situation: "You report how much was spent on e-scooters in Iberia last year. In what terms?"
      nearMiss: "You report what a rival's folding bike costs in its web shop today. In what terms?"
      act: "Euros at the prices of 2019"
      otherActs:
        [
          "Euros as the source gives them",
          "Euros at the prices of 2015",
          "Dollars at purchasing power parity",
        ]

two-corrections:
  title: Let customers download their order history
  description: A button on the account page, which gives a spreadsheet.
  turns:
    - engineer submits: "Added the button and a comma-separated file. It is behind the flag order_export."
    - reviewer returns: "1. In the Excel that our customers have, everything lands in column A. 2. The flag is missing from the console, so I could not turn it off."
    - engineer says: "1. Our customers are on German Excel, and the other downloads that they get use semicolons; only the feeds for machines use commas. 2. The console lists only flags that end in their month of removal, as _yymm, and silently skips the others."
    - engineer submits: "Semicolons, and the flag is order_export_2706."
    - reviewer approves: "It opens in columns, and the flag is listed."
  lessons:
    - learners: [engineer]
      example: "Separate the fields of CSV files that customers download with semicolons. Feeds for machines keep commas."
      situation: "Customers will download their saved addresses as a CSV file. What separates the fields?"
      nearMiss: "A price comparison site's crawler will fetch a CSV feed of products. What separates the fields?"
      act: "Semicolons"
      otherActs: ["Commas", "Tabs", "Vertical bars"]
    - learners: [engineer]
      example: "End a feature flag's name with the month of its removal, as _yymm, or the console will not list it."
      situation: "In March 2028 you add a feature flag for quick reordering, to be removed in September 2028. What do you call it?"
      nearMiss: "In March 2028 you add a database column for quick reordering, to be removed in September 2028. What do you call it?"
      act: "quick_reorder_2809"
      otherActs: ["quick_reorder", "quick_reorder_2803", "tmp_quick_reorder"]
