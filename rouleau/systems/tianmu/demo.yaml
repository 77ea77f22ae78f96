# La source aux neuf lanternes
- type: character.create
  name: Akira
  hp_max: 22
  armour: 1
  fields: {Corps: 2, Esprit: 1}
  specialisations: {Arme martiale: 3, Endurance: 2, Intimidation: 1}
  weapons:
    katana: {damage: 5, field: Corps, specialisation: Arme martiale}
    wakizashi: {damage: 1d4, field: Corps, specialisation: Arme martiale}
  bugi:
    Croissant de lune: {school: Sabre, surcharge: 2, field: Corps, specialisation: Arme martiale, damage: 2d6, note: La lame sort et rentre avant que le reflet ait bougé.}
  counters: {ryō: 3}
  profile:
    Clan: Aucun, depuis l'hiver.
    Histoire: Son seigneur est mort de vieillesse, ce qui ne laisse personne à venger. Il cherche une cause, et accepte le thé en attendant.
- type: character.create
  name: Yuna
  hp_max: 14
  fields: {Corps: 1, Esprit: 3}
  specialisations: {Magie: 2, Légendes: 2, Arme artistique: 1}
  weapons:
    éventail: {damage: 2, field: Corps, specialisation: Arme artistique, purification: 1}
  magic: [Feu, Brume]
  spells:
    Feu follet: {surcharge: 1, field: Esprit, specialisation: Magie, damage: 1d6+1}
    Neuf queues: {surcharge: 2, field: Esprit, specialisation: Magie, damage: 2d6}
    Rosée: {field: Esprit, specialisation: Magie, heal: 1d6, rank: 1, reaction: true}
    Voile de brume: {surcharge: 1, field: Esprit, specialisation: Magie, condition: invisible}
  familiar: Cannelle
  items: {talisman: {quantity: 4, note: "Calligraphiés par sa grand-mère, fautes comprises."}}
  profile: {Histoire: Une renarde l'a suivie au retour du temple. Nul ne sait laquelle a adopté l'autre.}
  gm_notes: Cannelle est la sœur cadette de la gardienne des lanternes.
- type: character.create
  name: Oncle Bo
  id: bo
  hp_max: 26
  evasion: 9
  shield: true
  fields: {Corps: 2, Esprit: 2}
  specialisations: {Bagarre: 2, Thé: 3, Cuisine: 2, Médecine: 2}
  weapons:
    louche de fonte: {damage: 4, field: Corps, specialisation: Bagarre}
  counters: {ryō: 18}
  items: {potion: 3, briquet: 1, couvercle de marmite: {note: Lui sert de bouclier.}}
  profile: {Métier: Tenancier de la maison de thé., Faiblesse: Les escaliers.}
  descriptions: {Thé: Il reconnaît la source à la première gorgée.}
- type: character.create
  name: Suzu
  hp_max: 16
  evasion: 12
  fields: {Corps: 3, Esprit: 1}
  specialisations: {Tir: 2, Jutsu: 2, Discrétion: 3, Artisanat: 1}
  weapons:
    arc: {damage: 1d6+2, kind: ranged, hands: 2, piercing: 1, field: Corps, specialisation: Tir}
    kama: {damage: 3, field: Corps, specialisation: Jutsu}
    kunai: {damage: 3, kind: thrown, field: Corps, specialisation: Jutsu}
  counters: {ryō: 7}
  items: {gants d'archer: 1}
  current: {hp: 15}
- type: character.create
  name: Ren
  absent: true
  hp_max: 18
  fields: {Corps: 2, Esprit: 1}
  specialisations: {Pêche: 3}
  profile: {Histoire: Parti relever ses nasses. Il a dit qu'il n'en avait pas pour longtemps.}

# Première séance : le pont.
- {type: session.start, title: Un goût de cendre}
- type: note
  text: >-
    Neuf lanternes gardent la source du mont Tianmu, qui donne le meilleur thé de la province.
    Chaque nuit depuis une semaine, l'une d'elles s'éteint. Il en reste deux.
- {type: check, character: bo, field: Esprit, specialisation: Thé, difficulty: 10, dice: {roll: [4, 3], duality: 4}, note: Il goûte l'eau du matin.}
- {type: note, text: "« Cendre, rouille et chagrin, dit Oncle Bo en reposant son bol. Quelqu'un pleure dans ma source. »"}
- {type: check.call, character: yuna, field: Esprit, specialisation: Légendes, difficulty: 11, important: true, secret: true}
- {type: check, character: yuna, answer: true, dice: {roll: [5, 3], duality: 2}}
- {type: note, text: "Yuna se souvient d'une comptine : tant que brûle une lanterne, l'oni du mont dort sous la pierre. Mais personne n'a vu la gardienne depuis l'automne."}
- {type: check, character: suzu, field: Esprit, specialisation: Artisanat, difficulty: 8, dice: {roll: [6, 2], duality: 6}, note: Elle fait bouillir des pavots.}
- {type: coat, character: suzu, weapon: arc, poison: soporific, level: 4}
- {type: pay, character: bo, counters: {ryō: 4}, reason: "de l'huile de camélia, pour neuf lanternes"}
- {type: time.pass, hours: 6}
- {type: check.call, characters: [akira, bo], field: Corps, difficulty: 8, group: true, note: Les mille marches.}
- {type: check, character: akira, answer: true}
- {type: check, character: bo, answer: true, dice: {roll: [1, 3]}}
- {type: note, text: "Oncle Bo s'assied sur le pont pour souffler. Dans le torrent, deux des pierres moussues ouvrent les yeux."}
- {type: template.save, name: Kappa, hp_max: 12, armour: 1, attack_bonus: 2, weapons: {griffes: {damage: 1d4+2}}}
- {type: encounter.prepare, name: Le pont des concombres, characters: [akira, yuna, bo, suzu], foes: [{template: Kappa, count: 2}], ambush: true}
- {type: encounter.start, prepared: Le pont des concombres}
- {type: grapple, character: kappa-1, target: bo, dice: {d20: 9}}
- {type: attack, character: kappa-2, target: akira, surprise: true, dice: {d20: 12, damage: 1}}
- {type: defend, character: akira, dice: {roll: [3, 4]}}
- {type: turn.end}
- {type: escape, character: bo, field: Corps, specialisation: Bagarre, dice: {roll: [5, 4], duality: 3}}
- {type: attack, character: bo, target: kappa-1, dice: {roll: [4, 4], duality: 2}}
- {type: familiar, character: yuna, action: help}
- {type: attack, character: yuna, target: kappa-1, flanking: true, dice: {roll: [3, 4], familiar: 3, duality: 5}}
- {type: attack, label: estoc, character: akira, target: kappa-2, dice: {roll: [1, 3], duality: 1}}
- {type: turn.take}
- {type: fear.spend, for: boost, target: kappa-2}
- {type: attack, character: kappa-2, target: yuna, dice: {d20: 8, boost: 2, damage: 3}}
- {type: defend, character: yuna, decline: true, note: Elle garde sa réaction.}
- {type: cast, character: yuna, spell: Rosée, reaction: true, dice: {roll: [4, 2], heal: 3, duality: 4}}
- {type: attack, character: kappa-1, target: bo, dice: {d20: 14, damage: 2}}
- {type: defend, character: bo, dice: {roll: [2, 5]}}
- {type: turn.end}
- {type: contest, entry: estoc, reason: "Mon dé était cassé contre la théière. Une fois à plat, c'est un 6, pas un 1."}
- {type: ruling, entry: estoc, decision: amend, dice: {roll: [6, 3]}, reason: "Le coup porte. La suite reste jouée : considérons que j'ai pris la main de force."}
- {type: attack, character: suzu, target: kappa-2, engaged: true, dice: {roll: [4, 3], damage: 2, duality: 3}}
- {type: attack, character: akira, target: kappa-1, flanking: true, dice: {roll: [5, 5], duality: 6}}
- {type: encounter.end}
- {type: first_aid, character: bo, target: kappa-1, note: Il remplit d'eau la coupelle de son crâne.}
- {type: wake, character: suzu, target: kappa-2}
- {type: check, character: akira, field: Esprit, specialisation: Intimidation, difficulty: 9, tense: true, advantage: true, dice: {roll: [2, 4], advantage: 3, duality: 2}}
- {type: note, text: "Contre un concombre, le kappa avoue tout : la gardienne est morte en novembre, nul n'a dit les rites, et c'est elle qui souffle les lanternes."}
- {type: character.retire, character: kappa-1}
- {type: character.retire, character: kappa-2}
- {type: treat, character: bo, target: akira, field: Esprit, dice: {roll: [3, 3]}}
- {type: wield, character: bo, weapons: [louche de fonte]}
- {type: time.pass, nights: 1, rest: full}
- {type: session.end}

# Deuxième séance : le sanctuaire.
- {type: session.start, title: La gardienne}
- {type: check, character: bo, field: Esprit, specialisation: Cuisine, difficulty: 9, dice: {roll: [6, 5], duality: 2}, note: Des boulettes de riz pour la morte.}
- {type: time.pass, hours: 13}
- {type: character.create, name: Dame Hotaru, id: hotaru, kind: npc, hp_max: 24, attack_bonus: 3, activations: 2, weapons: {manches glacées: {damage: 4}}, magic: [Cendre], spells: {Regard de pierre: {surcharge: 3, condition: petrified, level: 2}, Sanglot: {surcharge: 1, condition: paralysed, level: 8}}}
- {type: condition.apply, target: hotaru, condition: spectral}
- {type: condition.apply, target: hotaru, condition: fearsome, level: 5}
- {type: condition.apply, target: hotaru, condition: corrupted, level: 2}
- {type: note, text: "Au crépuscule, il ne reste qu'une lanterne. Une vieille femme transparente se tient devant, les joues déjà gonflées."}
- {type: cast, character: yuna, spell: Voile de brume, target: suzu, tense: true, dice: {roll: [3, 5], duality: 1}}
- {type: check, character: suzu, field: Corps, specialisation: Discrétion, difficulty: 14, stealth: true, tense: true, dice: {roll: [1, 2], duality: 4}}
- {type: act, character: suzu, text: Elle décroche la dernière lanterne et recule à pas de chat.}
- {type: condition.remove, target: suzu, condition: invisible}
- {type: condition.apply, target: suzu, condition: light, level: 1, rounds: 3}
- {type: encounter.start, name: La dernière lanterne, characters: [akira, yuna, bo, suzu, hotaru]}
- {type: wield, character: akira, weapons: [katana, wakizashi]}
- {type: hope.spend, label: conseil, character: bo, for: help, target: akira}
- {type: attack, character: akira, target: hotaru, second_weapon: wakizashi, near: [hotaru], dice: {roll: [4, 3], help: 2, fearsome: 2, second.damage: 4, duality: 2}}
- {type: cast, character: yuna, spell: Neuf queues, target: hotaru, dice: {roll: [4, 4], damage: [3, 5], duality: 6}}
- {type: fear.spend, for: seize}
- {type: fear.spend, for: boost, target: hotaru, amount: 3}
- {type: cast, character: hotaru, spell: Regard de pierre, target: akira, dice: {d20: 6, boost: [1, 3, 2]}}
- {type: cast, character: hotaru, spell: Sanglot, target: bo, dice: {d20: 11}}
- {type: turn.end}
- {type: escape, character: bo, field: Corps, dice: {roll: [5, 3], duality: 1}}
- {type: potion, character: bo, target: akira, heal: 1d6, rank: 2, dice: {heal: 2}, note: "Du thé blanc de dix ans d'âge, versé sur une statue."}
- {type: pay, character: bo, items: {potion: 1}}
- {type: familiar, character: yuna, action: help, to: evasion}
- {type: purify, character: yuna, target: hotaru, level: 1}
- {type: pay, character: yuna, items: {talisman: 1}}
- {type: turn.end}
- {type: attack, character: hotaru, target: yuna, dice: {d20: 7, familiar: 3}}
- {type: fear.spend, for: inflict, target: suzu, condition: vulnerable, note: La lanterne lui encombre les deux mains.}
- {type: attack, character: hotaru, target: suzu, dice: {d20: 4, vulnerable: 3}}
- {type: turn.end}
- {type: help, character: akira, target: bo, note: Il pose son sabre et s'incline.}
- {type: tag_team, character: yuna, partner: bo, difficulty: 14, field: Esprit, specialisation: Légendes, partner_field: Esprit, partner_specialisation: Thé, dice: {roll: [2, 4], partner.roll: [5, 4], duality: 2}, note: "Elle dit les rites, il sert le thé des morts."}
- {type: condition.remove, target: hotaru, condition: corrupted}
- {type: condition.remove, target: hotaru, condition: fearsome}
- {type: encounter.end}
- {type: note, text: "Dame Hotaru boit, et se souvient. « Je soufflais les lanternes pour qu'on monte enfin me voir. Combien en reste-t-il ? » Dans les mains de Suzu, la flamme vient de mourir."}
- {type: damage, label: doigts, target: suzu, amount: 3, note: La lanterne lui a brûlé les doigts.}
- {type: treat, character: bo, target: suzu, field: Esprit, wound_penalty: 1, dice: {roll: [5, 5]}}
- {type: undo, entries: [doigts], note: Suzu porte des gants d'archer depuis la première séance.}
- {type: character.update, character: akira, weapons: {katana: {purification: 1}}, note: La gardienne bénit la lame avant de s'effacer.}
- {type: sheet.rename, character: akira, field: weapons, old: katana, new: Luciole, note: "Une lame bénie mérite un nom."}
- {type: undo, entries: [conseil], on_conflict: keep, note: "Oncle Bo soufflait encore dans l'escalier : il n'a pas pu aider Akira, et reprend son Espoir. Le coup a été raconté, il porte quand même."}
- {type: character.retire, character: hotaru}
- {type: give, character: bo, target: suzu, items: {potion: 1}, reason: au cas où}
- {type: award, targets: [akira, yuna, bo, suzu], counters: {XP: 2}, reason: la gardienne repose en paix}
- {type: session.end}

# Troisième séance : la source.
- {type: session.start, title: Ce qui dormait sous la pierre}
- {type: character.create, name: Gozu, id: oni, kind: npc, hidden: true, hp_max: 55, evasion: 11, armour: 3, attack_bonus: 4, activations: 2, demonic: true, weapons: {massue: {damage: 1d8+4}}}
- {type: character.create, name: Mille-pattes, id: scolopendre, kind: npc, hidden: true, hp_max: 10, evasion: 9, attack_bonus: 1, weapons: {crochets: {damage: 2}}}
- {type: coat, character: scolopendre, poison: deadly, level: 4, hidden: true}
- {type: wield, character: bo, weapons: [louche de fonte]}
- {type: wield, character: suzu, weapons: [kama, kunai]}
- {type: familiar, character: yuna, action: watch}
- {type: time.pass, hours: 2}
- {type: check.call, character: suzu, field: Esprit, difficulty: 10, blind: true, note: Quelque chose a bougé.}
- {type: check, character: suzu, answer: true}
- {type: note, text: "Huit lanternes sont rallumées quand Cannelle se met à glapir. Le rocher de la source se redresse, s'étire, et ramasse un cèdre."}
- {type: encounter.start, name: L'oni du mont, characters: [akira, yuna, bo, suzu, oni, scolopendre]}
- {type: potion, character: bo, target: oni, poison: tranquilliser, level: 2, thrown: true, field: Corps, specialisation: Bagarre, dice: {roll: [5, 4], duality: 4}, note: "Sa tisane du soir, théière comprise."}
- {type: attack, character: suzu, target: scolopendre, second_weapon: kunai, second_target: oni, dice: {roll: [4, 4], penalty: 2, second.roll: [3, 5], second.penalty: 3, second.vulnerable: 4, duality: 3}}
- {type: bugi, character: akira, bugi: Croissant de lune, target: oni, dice: {roll: [5, 2], damage: [6, 4], duality: 6}}
- {type: fear.spend, for: hinder, target: yuna, amount: 2}
- {type: cast, character: yuna, spell: Feu follet, target: scolopendre, dice: {roll: [3, 4], hinder: [1, 3], duality: 2}}
- {type: turn.take}
- {type: attack, character: scolopendre, target: suzu, dice: {d20: 16}}
- {type: defend, character: suzu, dice: {roll: [2, 6]}}
- {type: fear.spend, for: boost, target: oni}
- {type: attack, character: oni, target: akira, dice: {d20: 10, boost: 1, damage: 6}}
- {type: defend, character: akira, advantage: true, dice: {roll: [5, 4], advantage: 3}}
- {type: attack, label: massue, character: oni, target: yuna, dice: {d20: 13, damage: 8}}
- {type: defend, character: yuna, dice: {roll: [3, 3]}}
- {type: turn.end}
- {type: hope.spend, character: suzu, for: relief, condition: poisoned}
- {type: tag_team, character: akira, partner: suzu, target: oni, flanking: true, vulnerable: damage, dice: {roll: [3, 2], partner.roll: [6, 4], vulnerable: 3, duality: 5}}
- {type: contest, entry: massue, reason: "J'étais derrière Oncle Bo et son couvercle de marmite. L'oni pouvait-il seulement m'atteindre ?"}
- {type: note, text: "La neuvième lanterne attend, sur l'autre rive, entre les pieds de l'oni. Oncle Bo a le briquet, et les joueurs ont la main."}
