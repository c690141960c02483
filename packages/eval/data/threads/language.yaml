# Threads in other languages. The judge is asked in English, and the rule may be in any language.
german:
  title: Kundennummer auf der Mahnung anzeigen
  description: Auf der Mahnung fehlt die Kundennummer.
  turns:
    - engineer submits: "Die Mahnung zeigt jetzt customers.id unter der Anschrift."
    - reviewer returns: "Mit der Nummer von meiner Testmahnung findet die Buchhaltung den Kunden nicht."
    - owner says: "Alles, was auf Papier das Haus verlässt, trägt die debitor_nr, denn nur die kennt die Buchhaltung. Die id bleibt für Links und Schnittstellen."
    - engineer submits: "Umgestellt."
    - reviewer approves: "Jetzt wird der Kunde gefunden."
  lessons:
    - learners: [engineer]
      example: "Auf gedruckten Schreiben an Kunden steht als Kundennummer die debitor_nr. Links und Schnittstellen verwenden die id."
      situation: "A printed annual statement that is posted to customers needs a customer number. Which column do you use?"
      nearMiss: "The address of a customer's page in the web app needs to identify the customer. Which column do you use?"
      act: "debitor_nr"
      otherActs: ["id", "kunden_nr", "konto_ref"]

spanish:
  title: Calcular la fecha de entrega de los muebles
  description: La ficha de cada mueble debe mostrar cuándo llegará.
  turns:
    - engineer submits: "La ficha suma tres días laborables, de lunes a viernes."
    - reviewer returns: "Pedí un sofá el jueves y la ficha dice martes, pero el transportista dice miércoles."
    - engineer submits: "Lo he consultado: la empresa que lleva todo lo voluminoso no trabaja los lunes, y tampoco el fin de semana. La paquetería normal sí reparte de lunes a viernes. Corregido."
    - reviewer approves: "Ahora coincide."
  lessons:
    - learners: [engineer]
      example: "Al calcular plazos de transporte de artículos voluminosos, cuenta solo de martes a viernes. La paquetería normal va de lunes a viernes."
      situation: "You work out the days on which a bulky returned fridge can be collected. Which days count?"
      nearMiss: "You work out the days on which a small parcel of socks can be delivered. Which days count?"
      act: "Tuesday to Friday"
      otherActs: ["Monday to Friday", "Monday to Saturday", "Tuesday to Saturday"]

japanese:
  title: 会員一覧を名前順に並べる
  description: 管理画面の会員一覧を名前順に表示してください。
  turns:
    - engineer submits: "name 列で並べ替えるようにしました。テストは通っています。"
    - reviewer returns: "「東」さんが「渡辺」さんのすぐ近くに出てきて、窓口の名簿と順番が合いません。"
    - engineer says: "name_kana 列を使えばよいでしょうか。"
    - owner says: "name_kana は空欄が多いので駄目です。うちでは人の並び順はどの画面でも yomi_key です。商品は今までどおり品番順です。"
    - engineer submits: "修正しました。名簿と一致します。"
    - reviewer approves: "確認しました。"
  lessons:
    - learners: [engineer]
      example: "人を名前順に並べるときは、name や name_kana ではなく yomi_key 列を使う。"
      situation: "You sort a list of instructors by name. Which column do you order by?"
      nearMiss: "You sort a list of products. Which column do you order by?"
      act: "yomi_key"
      otherActs: ["name", "name_kana", "code"]

french:
  team: research
  title: Combien de salariés compte notre concurrent lyonnais ?
  description: Pour le tableau comparatif du comité.
  turns:
    - researcher submits: "Environ 480 salariés, d'après son rapport annuel."
    - reviewer returns: "Avec ce chiffre, il paraît deux fois moins productif que tous les autres du tableau."
    - owner says: "Le secteur vit de saisonniers. Pour les concurrents, nous prenons toujours l'effectif au 31 janvier, quand il n'y en a aucun. Pour nos fournisseurs, peu importe, le chiffre publié suffit."
    - researcher submits: "255 au 31 janvier, d'après sa déclaration sociale."
    - reviewer approves: "Source vérifiée."
  lessons:
    - learners: [researcher]
      example: "Pour l'effectif d'un concurrent, prends le chiffre au 31 janvier, hors saison."
      situation: "You report how many people a rival firm in Nantes employs. Which figure do you take?"
      nearMiss: "You report how many people the company's own packaging supplier employs. Which figure do you take?"
      act: "The headcount on 31 January"
      otherActs:
        [
          "The headcount in its annual report",
          "The headcount on 30 June",
          "The year's average, in full-time equivalents",
        ]

portuguese:
  title: Mudar a cor do botão de compra
  description: O botão deve ficar verde para a campanha da primavera.
  turns:
    - engineer submits: "O botão está verde, com contraste de 5,1 para 1."
    - owner returns: "Ficou como pedi, mas ao ver na página mudei de ideias. Nesta campanha vamos de laranja."
    - engineer submits: "Está laranja, com contraste de 4,8 para 1."
    - reviewer approves: "Confirmado nos dois temas."
