# La Marée qui hésitait
- type: character.create
  name: Garance
  characteristics: {mind: 1, finesse: 2, power: 1, vitality: 1}
  skills: {Escrime: 3, Acrobatie: 2, Baratin: 2}
  initiative: 2
  destiny: 6
  aptitudes: {Panache: 2}
  weapons: {rapière: {wounds: 1, characteristic: finesse, skill: Escrime}}
  counters: {écus: 7}
  items: {chapeau à plume: {note: La plume est plus récente que le chapeau.}, gourde: 1}
  profile:
    Métier: Maîtresse d'armes sans élèves.
    Histoire: Débarquée à Port-Peut-Être pour une nuit, il y a six ans. Elle repart demain.
  descriptions: {Panache: Ce qui est fait avec assez d'allure est presque réussi.}
  gm_notes: Elle doit trente écus à la Veuve Étiage.
- type: character.create
  name: Barnabé
  characteristics: {mind: 0, finesse: 1, power: 3, vitality: 3}
  skills: {Bagarre: 2, Carillon: 3}
  destiny: 5
  aptitudes: {Voix de bourdon: 1}
  weapons: {maillet: {wounds: 2, characteristic: power, skill: Bagarre}}
  counters: {écus: 2}
  profile: {Métier: Sonneur de marée., Faiblesse: Un peu dur d'oreille.}
- type: character.create
  name: Mirabelle
  characteristics: {mind: 3, finesse: 1, power: 0, vitality: 1}
  skills: {Herboristerie: 3, Observation: 2, Lancer: 2}
  initiative: 1
  destiny: 6
  aptitudes: {Pressentiment: 1}
  weapons: {fronde: {wounds: 1, characteristic: finesse, skill: Lancer}}
  counters: {écus: 11}
  items: {cataplasme: {quantity: 4, note: Varech et moutarde.}}
  profile: {Métier: Herboriste., Faiblesse: Rancunière.}

# La campagne se jouait jusqu'ici sur papier.
- {type: session.start, number: 12, title: Le battant envolé}
- type: note
  text: >-
    À Port-Peut-Être, la mer ne remonte que si on la sonne. Or, ce matin, Barnabé a tiré la corde
    de la Grosse Berthe, et la cloche s'est balancée sans un bruit : on a volé son battant. La mer
    attend au large, les barques sont couchées dans la vase et les moules commencent à s'inquiéter.
- {type: check, character: barnabe, characteristic: mind, skill: Carillon, difficulty: easy, dice: {d100: 38}, note: "Le baudrier a été dénoué, pas tranché : le voleur avait tout son temps."}
- {type: check, character: mirabelle, characteristic: mind, skill: Observation, dice: {d100: 57}, note: Du gros sel sur chacune des cent douze marches.}
- {type: check, character: garance, characteristic: finesse, skill: Acrobatie, note: "Elle redescend par la corde, parce que l'escalier manque d'allure."}
- {type: roll, character: garance, formula: 2d6, note: Le nombre de badauds qui applaudissent.}
- {type: destiny.spend, character: mirabelle, for: aptitude, aptitude: Pressentiment}
- {type: note, text: "Mirabelle a soudain très soif. Elle en conclut qu'il faut aller au Bulot Songeur, où boivent les sauniers."}
- {type: time.pass, hours: 5}
- type: template.save
  name: Saunier
  characteristics: {mind: 0, finesse: 0, power: 2, vitality: 0}
  weapons: {râteau à sel: {wounds: 1, characteristic: power}}
- {type: encounter.prepare, name: Rixe au Bulot Songeur, characters: [garance, barnabe, mirabelle], foes: [{template: Saunier, count: 3}]}
- {type: check.call, character: garance, characteristic: mind, skill: Baratin, difficulty: hard, secret: true, note: Se faire passer pour une acheteuse de bronze.}
- {type: check, character: garance, answer: true, dice: {d100: 41}}
- {type: note, text: "« Un battant ? Quel battant de quarante livres ? » répond le plus grand des sauniers. Il y a un silence, puis un tabouret traverse la salle."}
- {type: encounter.start, prepared: Rixe au Bulot Songeur, dice: {garance.initiative: 8, saunier-1.initiative: 9, saunier-2.initiative: 7, saunier-3.initiative: 6, barnabe.initiative: 4, mirabelle.initiative: 2}}
- {type: engage, target: barnabe, attackers: [saunier-1, saunier-2, saunier-3]}
- {type: attack, character: garance, target: saunier-1, location: la main qui tient le râteau, dice: {d100: 34}}
- {type: act, character: garance, text: Elle saute sur le comptoir sans renverser un verre.}
- {type: turn.end, keep: true}
- {type: attack, character: saunier-1, target: barnabe, dice: {d100: 42}}
- {type: turn.end}
- {type: attack, character: saunier-2, target: barnabe, dice: {d100: 48}}
- {type: defend, character: barnabe, characteristic: power, skill: Bagarre, dice: {d100: 52}}
- {type: turn.end}
- {type: attack, character: saunier-3, target: barnabe, location: les reins, dice: {d100: 61}}
- {type: defend, character: barnabe, decline: true, note: Il préfère garder son souffle pour répondre.}
- {type: attack, character: garance, target: saunier-3, dice: {d100: 27}}
- {type: turn.end}
- {type: attack, character: barnabe, target: saunier-2, location: la tête, dice: {d100: 66}}
- {type: knock_out, target: saunier-2, note: Le crâne rend un fa dièse très pur.}
- {type: turn.end}
- {type: attack, character: mirabelle, target: saunier-3, dice: {d100: 12}, note: Le bigorneau finit dans la soupe.}
- {type: act, character: mirabelle, text: Elle se glisse sous une table.}
- {type: turn.end}
- {type: round.start, dice: {barnabe.initiative: 10}}
- {type: destiny.spend, character: barnabe, for: aptitude, aptitude: Voix de bourdon, note: "« ON S'ASSOIT. » Tout le monde s'assoit, le chat compris."}
- {type: encounter.end}
- type: note
  text: >-
    Les sauniers avouent. Ils ont porté le battant jusqu'au vieux phare, de l'autre côté de la
    baie, pour le compte d'un homme à canne qui parlait de « terrains avec vue sur l'absence de mer ».
- {type: pay, character: garance, counters: {écus: 4}, reason: trois tabourets et une soupe}
- {type: character.retire, character: saunier-1}
- {type: character.retire, character: saunier-2}
- {type: character.retire, character: saunier-3}
- {type: check, character: mirabelle, characteristic: mind, skill: Herboristerie, difficulty: easy, dice: {d100: 44}}
- {type: heal, target: barnabe, amount: 1, note: Un cataplasme de varech.}
- {type: pay, character: mirabelle, items: {cataplasme: 1}}
- {type: time.pass, nights: 1, rest: full}
- {type: session.end}

- {type: session.start, title: La baie à pied sec}
- type: note
  text: >-
    Deux lieues de vase, plantées de piquets tout neufs : « Lot 14, vendu ». Au loin, la mer fait
    les cent pas. Il faut franchir le chenal sur le mât d'une épave.
- {type: check.call, characters: [garance, barnabe, mirabelle], characteristic: finesse}
- {type: check, character: garance, answer: true, skill: Acrobatie, dice: {d100: 63}}
- {type: check, character: barnabe, answer: true, dice: {d100: 47}}
- {type: check, label: glissade, character: mirabelle, answer: true, dice: {d100: 19}}
- {type: damage, label: chute, target: mirabelle, amount: 2, note: "Trois mètres de chute, et un banc d'huîtres à l'arrivée."}
- {type: heal, target: mirabelle, amount: 1, note: Barnabé lui retire les coquilles une à une.}
- {type: roll, character: mirabelle, formula: 1d6, note: "Les huîtres qu'elle emporte, par rancune."}
- {type: contest, entry: glissade, reason: "J'ai inversé mes dés : le bleu, c'est les dizaines. J'avais 91, pas 19."}
- {type: ruling, entry: glissade, decision: amend, dice: {d100: 91}, reason: Le bleu a toujours été les dizaines.}
- {type: undo, entries: [chute], note: "Pas de chute, donc rien à soigner. Elle garde les huîtres."}
- {type: time.pass, hours: 3}
- type: character.create
  name: Pince-Monseigneur
  id: tourteau
  kind: npc
  characteristics: {mind: 0, finesse: 1, power: 3, vitality: 2}
  weapons: {pince: {wounds: 3, characteristic: power}}
- {type: roll, formula: 1d100, hidden: true, note: "L'humeur du tourteau, privé d'eau depuis la veille. Sous 101, elle est mauvaise."}
- {type: note, text: "Au pied du phare, un rocher grand comme une charrette ouvre les yeux. C'est Pince-Monseigneur, doyen des tourteaux de la baie."}
- {type: encounter.start, name: Le gardien du phare, characters: [garance, barnabe, mirabelle, tourteau], ambush: true, dice: {tourteau.initiative: 10, garance.initiative: 5, barnabe.initiative: 5, mirabelle.initiative: 2}}
- {type: attack, character: tourteau, target: mirabelle, dice: {d100: 45}}
- {type: defend, character: mirabelle, dice: {d100: 22}}
- {type: attack, character: tourteau, target: mirabelle, location: la cheville, dice: {d100: 39}}
- {type: defend, character: mirabelle, dice: {d100: 31}}
- {type: resist, character: mirabelle, dice: {d100: 28}}
- {type: note, text: "La pince soulève Mirabelle, inerte, vers une bouche pleine de petites pièces mobiles."}
- {type: check, character: barnabe, characteristic: power, skill: Bagarre, difficulty: hard, heroic: mirabelle, dice: {d100: 58}, note: Il ouvre la pince à deux mains.}
- {type: act, character: barnabe, heroic: mirabelle, text: Il la dépose sur les marches du phare.}
- {type: turn.end}
- {type: attack, label: estocade, character: garance, target: tourteau, location: l'œil gauche, dice: {d100: 59}}
- {type: attack, character: garance, target: tourteau, dice: {d100: 58}}
- {type: turn.end, keep: true}
- {type: attack, label: assommoir, character: barnabe, target: tourteau, dice: {d100: 55}}
- {type: turn.end}
- {type: contest, entry: estocade, reason: "Garance avait laissé sa rapière plantée dans le mât, pour servir de rampe."}
- {type: ruling, entry: estocade, decision: undo, reason: "C'est vrai. Elle perd ce coup à aller la reprendre, et le tourteau tient encore sur ses pattes."}
- {type: round.start, dice: {garance.initiative: 7, barnabe.initiative: 8, tourteau.initiative: 3, mirabelle.initiative: 1}}
- {type: wake, character: mirabelle, dice: {d100: 64}}
- {type: destiny.spend, character: mirabelle, for: heal}
- {type: attack, character: garance, target: tourteau, location: le coude de la grosse pince, dice: {d100: 11}}
- {type: turn.end}
- {type: attack, character: barnabe, target: tourteau, dice: {d100: 72}}
- {type: encounter.end}
- {type: note, text: "Pince-Monseigneur replie ses pattes et redevient un rocher. Garance, qui a du cœur, lui verse sa gourde sur le dos."}
- {type: character.retire, character: tourteau}
- {type: check, character: mirabelle, characteristic: mind, skill: Herboristerie, dice: {d100: 36}, note: Elle dicte la recette entre ses dents.}
- {type: heal, target: mirabelle, amount: 2}
- {type: pay, character: mirabelle, items: {cataplasme: 1}}
- {type: check, character: garance, characteristic: mind, note: "Elle fouille le phare ; de toute façon, le battant sert de presse-papiers."}
- type: note
  text: >-
    Sous le battant, deux cents actes de vente signés Fulbert Sansonnet, notaire. Tous deviennent
    définitifs si la baie reste à sec trois jours de suite. Le troisième jour, c'est demain.
- {type: award, target: garance, items: {battant: {note: Quarante livres de bronze.}}}
- {type: give, character: garance, target: barnabe, items: {battant: 1}, reason: c'est lourd}
- {type: adjust, character: barnabe, field: destiny, by: 1, note: Pour la pince ouverte à mains nues.}
- {type: character.update, character: garance, skills: {Acrobatie: 3}}
- {type: time.pass, nights: 1, rest: light}
- {type: session.end}

- {type: session.start, title: Cent douze marches}
- {type: heal, target: mirabelle, amount: 2, note: "Encore un cataplasme, et une douzaine d'huîtres."}
- {type: pay, character: mirabelle, items: {cataplasme: 1}}
- {type: check, character: barnabe, characteristic: vitality, note: Deux lieues de vase avec quarante livres de bronze sur l'épaule.}
- {type: time.pass, hours: 5}
- type: character.create
  name: Maître Sansonnet
  id: sansonnet
  kind: npc
  asks_defence: true
  characteristics: {mind: 3, finesse: 2, power: 1, vitality: 1}
  skills: {Escrime: 2, Chicane: 3}
  initiative: 3
  destiny: 3
  aptitudes: {Vice de forme: 2}
  weapons: {canne-épée: {wounds: 2, characteristic: finesse, skill: Escrime}}
- type: character.create
  name: Clerc
  kind: npc
  count: 2
  characteristics: {mind: 1, finesse: 1, power: 1, vitality: 0}
  weapons: {code civil: {wounds: 1, characteristic: power}}
- type: character.create
  name: La Veuve Étiage
  kind: npc
  hidden: true
  note: La vraie commanditaire. Elle attend dans les combles, avec des cisailles pour la corde.
  characteristics: {mind: 2, finesse: 3, power: 0, vitality: 1}
  destiny: 2
  weapons: {cisailles: {wounds: 2, characteristic: finesse}}
- {type: check.call, character: mirabelle, characteristic: mind, skill: Observation, difficulty: extreme, blind: true, note: Quelque chose a craqué dans les combles.}
- {type: check, character: mirabelle, answer: true, dice: {d100: 33}}
- type: note
  text: >-
    En haut du clocher, Maître Sansonnet consulte sa montre. « À midi, la baie est à mes clients.
    Il est moins cinq, et j'ai le regret de vous signifier ceci. » Il tire une lame de sa canne.
- {type: encounter.start, name: Midi moins cinq, characters: [garance, barnabe, mirabelle, sansonnet, clerc-1, clerc-2], dice: {sansonnet.initiative: 8, garance.initiative: 7, clerc-1.initiative: 7, barnabe.initiative: 6, mirabelle.initiative: 3, clerc-2.initiative: 2}}
- {type: attack, character: sansonnet, target: garance, location: le poignet, dice: {d100: 44}}
- {type: defend, character: garance, skill: Escrime, dice: {d100: 51}}
- {type: turn.end, keep: true}
- {type: destiny.spend, character: garance, for: action}
- {type: attack, character: garance, target: sansonnet, dice: {d100: 49}}
- {type: defend, character: sansonnet, skill: Escrime, dice: {d100: 26}}
- {type: attack, character: garance, target: sansonnet, defence: active, dice: {d100: 20, defence.d100: 70}}
- {type: turn.end, keep: true}
- {type: attack, character: clerc-1, target: barnabe, location: la nuque, defence: passive, dice: {d100: 83}}
- {type: knock_out, target: barnabe, note: "Édition annotée, reliure de cuir."}
- {type: resist, character: barnabe, dice: {d100: 54}}
- {type: turn.end}
- {type: check, character: barnabe, characteristic: power, skill: Carillon, difficulty: hard, points: 2, dice: {d100: 62}, note: Il raccroche le battant. Reste à tirer la corde.}
- {type: turn.end}
- {type: attack, character: mirabelle, target: clerc-2, location: le genou, dice: {d100: 56}, note: "Une coquille d'huître, lancée par la tranche."}
- {type: turn.end, keep: true}
- {type: attack, label: moulinet, character: clerc-2, target: mirabelle, dice: {d100: 35}}
- {type: turn.end}
- type: character.update
  character: clerc-2
  characteristics: {power: 3}
  before: moulinet
  on_conflict: keep
  note: C'est lui qui porte les archives, j'avais mal recopié sa fiche. Son coup reste dans le vide, comme on l'a raconté.
- {type: round.start, dice: {sansonnet.initiative: 9, garance.initiative: 8, barnabe.initiative: 7, mirabelle.initiative: 4, clerc-1.initiative: 3, clerc-2.initiative: 1}}
- {type: engage, target: garance, attackers: [sansonnet, clerc-1]}
- {type: attack, label: botte, character: sansonnet, target: garance, location: le foie, defence: passive, dice: {d100: 24}}
- {type: turn.end, keep: true}
- {type: contest, entry: botte, reason: "54 tout juste, et on ne m'a pas laissée parer alors que j'avais mes trois points."}
- {type: note, text: "Midi moins une. La corde pend à deux pas de Barnabé, la mer retient son souffle, et c'est à Garance de jouer."}
