# The engineer has as many rules as are allowed, so a lesson needs room, and only some rules can give it.
weights:
  title: Show the parcel's weight on the packing screen
  description: Packers want to see the weight before they choose a box.
  fullBook: true
  rules:
    fax-orders:
      text: "When you change the order form, send a test through the fax gateway."
      may: [remove, mark]
  turns:
    - engineer submits: "The screen sums products.weight and shows it as grams. I could not send a test fax: the gateway is gone."
    - reviewer returns: "A kettle shows as 120 g."
    - owner says: "The fax gateway was shut for good last spring, so never mind that."
    - engineer submits: "Every weight in the catalogue tables is in units of ten grams, a legacy of the old scales. The carriers' tables are in plain grams. The kettle shows 1,200 g."
    - reviewer approves: "Weighed it."
  lessons:
    - learners: [engineer]
      example: "Weights in the catalogue tables are in units of ten grams, so multiply by ten for grams. The carriers' tables are in grams."
      situation: "The catalogue's table of variants gives a lamp a weight of 250. What do you show the customer?"
      nearMiss: "A carrier's table of rates gives a letter a greatest weight of 250. What do you show the customer?"
      act: "2.5 kg"
      otherActs: ["250 g", "25 kg", "250 oz"]

staff-names:
  title: Show who packed an order on the tracking page
  description: Marketing wants a personal touch on the page that customers see.
  fullBook: true
  rules:
    image-format:
      text: "Save product photos as AVIF."
      may: [merge, remove, reword]
      question: &photos
        situation: "You add a photo of a product. In which format?"
        act: "AVIF"
        otherActs: ["WebP", "JPEG", "PNG"]
    photo-files:
      text: "Pictures of things that we sell go into the repository in the AVIF format and no other."
      may: [merge, remove, reword]
      question: *photos
  turns:
    - engineer submits: "The page says 'Packed by' and the packer's first name."
    - owner returns: "I can see a packer's real name on the tracking page. This must not ship."
    - engineer says: "Would initials do?"
    - owner says: "No. Under our agreement with the works council, customers only ever see staff.badge_alias. Internal screens go on using real names."
    - engineer submits: "It shows the alias."
    - reviewer approves: "No real name is in the page or its data."
  lessons:
    - learners: [engineer]
      mayAlso: [reviewer, roster]
      example: "Wherever customers see a member of staff, show staff.badge_alias. Internal screens use real names."
      situation: "A text message tells the customer which driver is coming. How does it name the driver?"
      nearMiss: "The depot's internal rota shows which driver has which van. How does it name the driver?"
      act: "By badge_alias"
      otherActs: ["By real name", "By initials", "By display_name"]

footer-year:
  title: Add the company number to the footer
  description: It has to be on every page by the end of the month.
  fullBook: true
  turns:
    - engineer submits: "Added it after the address."
    - owner returns: "Sorry, I gave you the number of the holding company in our call. The right one ends in 418."
    - engineer submits: "Changed."
    - reviewer approves: "It matches the register."
