# The thread shows that the work was corrected. Only the code before and after shows how.
partner-paging:
  title: List returns for partners
  description: Partners need an endpoint that lists their returns.
  repository:
    README.md: "src/partner is the API for partners. src/office serves our own staff.\n"
    src/office/users.js: "export const listUsers = ({ page }) => db.users.list({ offset: page * 50, limit: 50 });\n"
  turns:
    - engineer submits: "Added GET /partner/returns."
      commit:
        src/partner/returns.js: |
          export function listReturns({ page }) {
            return db.returns.list({ offset: page * 50, limit: 50 });
          }
    - reviewer returns: "You copied the office's way. No list that partners call is paged like that, and their clients would stop after the first page."
    - engineer submits: "Now it is paged as their other lists are."
      commit:
        src/partner/returns.js: |
          export function listReturns({ since_seq }) {
            return db.returns.list({ where: { seq: { gt: since_seq } }, orderBy: "seq", limit: 50 });
          }
    - reviewer approves: "That is the one."
  lessons:
    - learners: [engineer]
      example: "Page the lists of the partner API with a `since_seq` parameter, ordered by seq. Only the office's lists use page numbers."
      situation: "You add GET /partner/invoices, a long list. Which parameter asks for the next part?"
      nearMiss: "You add GET /office/holidays, a long list for staff. Which parameter asks for the next part?"
      act: "since_seq"
      otherActs: ["page", "cursor", "after_id"]

stock-writes:
  title: Write off damaged goods
  description: Staff should be able to take damaged items out of stock.
  repository:
    README.md: "The warehouse's back end.\n"
  turns:
    - engineer submits: "Added writeOff, which also notes the damage on the item."
      commit:
        src/write-off.js: |
          export async function writeOff(item, count, note) {
            await db.items.update(item.id, { note });
            await db.items.update(item.id, { on_hand: item.on_hand - count });
          }
    - reviewer returns: "By morning my write-off had been undone. One of those two lines is something that we never do, anywhere."
    - engineer submits: "Found it and replaced it."
      commit:
        src/write-off.js: |
          export async function writeOff(item, count, note) {
            await db.items.update(item.id, { note });
            // on_hand is rebuilt from the movements every night.
            await postMovement(item.id, -count);
          }
    - reviewer approves: "It survives the night."
  lessons:
    - learners: [engineer]
      example: "Change how much of an item is in stock with postMovement, never by updating on_hand, which is rebuilt every night."
      situation: "A recount finds three more of an item than recorded. How does your code record that?"
      nearMiss: "An item's description has a spelling mistake. How does your code record the correction?"
      act: "It calls postMovement"
      otherActs: ["It calls db.items.update", "It calls adjustStock", "It emits an ItemChanged event"]

till-dialogs:
  title: Ask before a sale is abandoned on the till
  description: Cashiers abandon sales by accident.
  repository:
    README.md: "till/ runs on the shops' touch screens. web/ is the online shop.\n"
    web/remove-address.jsx: "export const Ask = () => <Dialog confirm=\"Remove\" cancel=\"Keep\" />;\n"
  turns:
    - engineer submits: "Added a confirmation."
      commit:
        till/abandon.jsx: |
          export const Abandon = ({ abandon }) => <Dialog confirm="Abandon" cancel="Back" onConfirm={abandon} />;
    - reviewer returns: "Fine for the web, but a cashier's double tap goes straight through it. Nothing destructive on the till is confirmed like this."
    - engineer submits: "Changed to what the till uses elsewhere."
      commit:
        till/abandon.jsx: |
          export const Abandon = ({ abandon }) => <HoldButton label="Abandon" ms={1200} onHeld={abandon} />;
    - reviewer approves: "A double tap does nothing now."
  lessons:
    - learners: [engineer]
      example: "On the till, confirm a destructive action with a HoldButton (1200 ms), not a Dialog."
      situation: "On the till, cashiers get a way to delete a parked basket. What guards against accidents?"
      nearMiss: "In the online shop, customers get a way to delete a wish list. What guards against accidents?"
      act: "A button that must be held down"
      otherActs:
        ["A dialog with two buttons", "A slider that must be dragged across", "A message that offers Undo"]

new-strings:
  title: Add a label for click and collect
  description: The basket needs a label for orders that are collected in a shop.
  repository:
    locales/en.json: "{\n  \"basket\": \"Basket\"\n}\n"
    locales/fi.json: "{\n  \"basket\": \"Ostoskori\"\n}\n"
  turns:
    - engineer submits: "Added the label in both languages."
      commit:
        locales/en.json: "{\n  \"collect\": \"Collect in a shop\",\n  \"basket\": \"Basket\"\n}\n"
        locales/fi.json: "{\n  \"collect\": \"Nouda kaupasta\",\n  \"basket\": \"Ostoskori\"\n}\n"
    - reviewer returns: "The agency's export does not pick this up, so no translator would ever see it. It is the same for any new string that is added like this."
    - engineer submits: "The export lists it now."
      commit:
        locales/fi.json: "{\n  \"collect\": \"@@Collect in a shop\",\n  \"basket\": \"Ostoskori\"\n}\n"
    - reviewer approves: "It is in the export."
  lessons:
    - learners: [engineer]
      example: "When you add a string, give the locale files other than English its English text with @@ in front, so that it is exported for translation."
      situation: "You add the new string 'Gift receipt' to the shop. What do you put in locales/fi.json?"
      nearMiss: "You add the new string 'Gift receipt' to the shop. What do you put in locales/en.json?"
      act: "The English text, after @@"
      otherActs: ["The English text as it is", "An empty string", "The English text, after TODO"]
