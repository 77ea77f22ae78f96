# L'épée du gué des Hérons
- type: character.create
  name: Mei Lin
  id: mei
  aspects: {metal: 2, water: 3, fire: 2, wood: 3, earth: 3}
  talents: {Médecine: 2, Herboristerie: 2, Méditation: 1, Bangshu: 1, Perception: 1}
  taos: {Esprit clair: 2}
  weapons: {bâton: {damage: 2, talent: Bangshu}}
  counters: {sapèques: 40}
  items:
    pilule: {quantity: 3, note: Ginseng et corne de cerf. À prendre avant de tomber.}
    aiguilles d'argent: {note: Les neuf de son maître.}
  profile:
    Patrie: Zhao
    Don: Elle lit un pouls à travers une manche.
    Faiblesse: Ne sait pas refuser un malade, fût-il armé.
    Histoire: Chassée de la cour de Handan pour avoir dit au ministre de quoi il souffrait, elle soigne depuis sur les routes.
  descriptions: {Esprit clair: "Trois respirations, et le vacarme se tait."}
  gm_notes: Le ministre est guéri, et la fait chercher pour la remercier. Elle croit qu'on la traque.
- type: character.create
  name: Peng Shi Wan
  id: peng
  aspects: {metal: 4, water: 2, fire: 3, wood: 2, earth: 3}
  talents: {Forge: 3, Jianshu: 2, Chuishu: 1, Intimidation: 1}
  taos: {Corps de bronze: 2}
  techniques: {Fendre l'enclume: 4}
  weapons: {marteau: {damage: 3, talent: Chuishu}}
  armour: 1
  counters: {sapèques: 15}
  items: {pinces de forge: 1}
  profile: {Patrie: Han, Don: Il entend la faille dans le métal., Faiblesse: Incapable de vendre une mauvaise lame.}
  descriptions: {Fendre l'enclume: "Un seul coup, de haut en bas. Il l'a fait une fois, et rembourse encore l'enclume."}
- type: character.create
  name: Xiao Yan
  id: yan
  aspects: {metal: 2, water: 4, fire: 3, wood: 3, earth: 2}
  talents: {Discrétion: 3, Acrobatie: 2, Daoshu: 2, Larcin: 2, Éloquence: 1, Perception: 1}
  taos: {Foulée légère: 2, Ombre: 1}
  techniques: {Morsure de l'hirondelle: 3}
  weapons: {couteau: {damage: 2, talent: Daoshu}}
  counters: {sapèques: 8}
  profile: {Patrie: Cela dépend de qui demande., Faiblesse: Les bourses mal nouées.}
- type: character.create
  name: Lao Gui
  id: lao
  aspects: {metal: 1, water: 3, fire: 2, wood: 2, earth: 4}
  talents: {Exorcisme: 2, Méditation: 2, Calligraphie: 1, Perception: 1}
  spells: {Talisman de papier: 4, Voile de brume: 8, Colère du fleuve: 20}
  weapons: {épée de pêcher: {damage: 1, talent: Exorcisme}}
  counters: {sapèques: 2}
  items: {papier jaune: 12}
  profile: {Patrie: Chu, Don: Les morts le trouvent sympathique., Faiblesse: Le vin de riz des offrandes.}

# Première séance : la forge.
- {type: session.start, title: Le fer tombé du ciel}
- type: note
  text: >-
    Depuis trois lunes, plus personne ne passe le gué des Hérons après le coucher du soleil.
    Le général Meng, enterré sans son épée, s'y tient chaque nuit et la réclame aux voyageurs.
- type: character.create
  name: Dame Yu
  kind: npc
  aspects: {metal: 1, water: 2, fire: 3, wood: 3, earth: 3}
  talents: {Commerce: 2, Étiquette: 3}
- type: note
  text: >-
    Sa veuve, Dame Yu, pose sur l'enclume de Peng Shi Wan un bloc de fer noir, tombé du ciel
    l'année de ses noces. « On a volé l'épée de mon mari. Faites-en une qui le console. »
- type: check.opposed
  character: yan
  aspect: fire
  talent: Éloquence
  opponent: {character: Dame Yu, aspect: wood, talent: Commerce}
  dice: {yin: 1, yang: 8, opponent.yin: 6, opponent.yang: 3}
  note: Xiao Yan, à qui personne n'a rien demandé, négocie le prix.
- {type: award, target: peng, counters: {sapèques: 132}, reason: le prix de l'épée}
- {type: give, character: peng, target: yan, counters: {sapèques: 12}, reason: sa commission}
- {type: check, character: peng, aspect: metal, talent: Forge, difficulty: facile, auto: true, note: Allumer la forge.}
- {type: check, character: mei, aspect: wood, talent: Perception, note: Que cache le visage de la veuve ?}
- {type: task.start, character: peng, task: épée, aspect: metal, talent: Forge, difficulty: 9, goal: 30, hours: 3}
- {type: task.work, character: peng, task: épée, dice: {yin: 2, yang: 9}}
- {type: time.pass, hours: 3}
- {type: task.work, character: peng, task: épée, dice: {yin: 5, yang: 4}}
- {type: note, text: "Le fer du ciel rougit, mais ne plie pas. Lao Gui assure qu'il boude."}
- {type: check, character: lao, aspect: earth, talent: [Exorcisme, Calligraphie], difficulty: moyen, spell: Talisman de papier, dice: {yin: 7, yang: 2}, note: Un talisman collé sur le soufflet.}
- {type: time.pass, hours: 3}
- {type: task.work, character: peng, task: épée, inner_force: 2, dice: {yin: 1, yang: 7}}
- type: character.create
  name: Intendant Lu
  id: lu
  kind: npc
  aspects: {metal: 2, water: 3, fire: 3, wood: 3, earth: 2}
  talents: {Comédie: 3, Daoshu: 2, Poisons: 2}
  weapons: {dague laquée: {damage: 2, talent: Daoshu}}
- {type: note, text: "À midi, Lu, l'intendant de Dame Yu, apporte du thé au forgeron. Il insiste pour le servir lui-même."}
- {type: check.call, character: mei, aspect: wood, talent: Herboristerie, difficulty: 11, secret: true}
- {type: check, character: mei, answer: true, dice: {yin: 3, yang: 6}}
- {type: afflict, label: poison, target: peng, affliction: fiel de crapaud, virulence: 11, damage: 3, hidden: true}
- {type: time.pass, hours: 3}
- {type: task.work, character: peng, task: épée, dice: {yin: 0, yang: 0}}
- {type: note, text: Le marteau glisse des doigts de Peng Shi Wan. Ses lèvres sont bleues.}
- {type: reveal, entry: poison}
- {type: resist, character: peng, affliction: fiel de crapaud, dice: {yin: 4, yang: 6}}
- {type: diagnose, character: mei, target: peng, affliction: fiel de crapaud, inner_force: 2, dice: {yin: 1, yang: 7}}
- {type: remedy, target: peng, affliction: fiel de crapaud, bonus: 2, note: Une pilule de réglisse et de haricot mungo.}
- {type: pay, character: mei, items: {pilule: 1}}
- {type: resist, character: peng, affliction: fiel de crapaud, dice: {yin: 5, yang: 2}}
- {type: first_aid, character: mei, target: peng, dice: {yin: 8, yang: 6}}
- {type: check, character: yan, aspect: water, talent: Discrétion, difficulty: difficile, taos: {Ombre: 1}, dice: {yin: 2, yang: 6}, note: Filer l'intendant à travers le marché.}
- {type: note, text: "Derrière le grenier à millet, Lu remet une bourse à un borgne. Xiao Yan ne saisit que trois mots : « avant le gué »."}
- {type: roll, character: yan, formula: 2d6, note: Les badauds qu'il faut bousculer pour rentrer à temps.}
- {type: time.pass, nights: 1, rest: full}
- {type: task.work, character: peng, task: épée, dice: {yin: 8, yang: 8}}
- {type: note, text: "À l'aube, le fer cède d'un coup et se met à chanter sous le marteau. Tout le village se tait pour l'écouter."}
- {type: check, character: mei, aspect: wood, talent: Herboristerie, difficulty: moyen, note: Cueillette sur la berge.}
- {type: time.pass, hours: 3}
- {type: task.work, character: peng, task: épée, dice: {yin: 3, yang: 9}}
- {type: check, character: yan, aspect: water, talent: Larcin, difficulty: moyen, note: Une brioche à l'étal du voisin.}
- {type: time.pass, hours: 3}
- {type: task.work, character: peng, task: épée, inner_force: 3, dice: {yin: 7, yang: 1}}
- {type: character.update, character: peng, weapons: {Larme du ciel: {damage: 5, talent: Jianshu, note: Forgée dans un fer tombé du ciel. Elle est promise à un mort.}}}
- {type: note, text: "Trempée dans l'eau du gué, la lame en ressort couverte de rosée. Peng Shi Wan la nomme Larme du ciel."}
- {type: award, targets: [mei, peng, yan, lao], counters: {XP: 3}, reason: l'épée est forgée}
- {type: session.end}

# Deuxième séance : l'embuscade.
- {type: session.start, title: Le borgne dans les roseaux}
- {type: time.pass, nights: 1, rest: light}
- {type: note, text: "L'intendant a disparu dans la nuit. Les quatre compagnons prennent la route du gué, l'épée roulée dans une natte."}
- {type: roll, formula: d6, note: "Le temps qu'il fait, de 1 (averse) à 6 (grand soleil)."}
- {type: check, character: lao, aspect: earth, talent: Exorcisme, difficulty: moyen, spell: Talisman de papier, dice: {yin: 4, yang: 8}, note: Sceller la natte contre les esprits.}
- {type: time.pass, hours: 7}
- type: character.create
  name: Hu le Borgne
  id: hu
  kind: npc
  asks_defence: true
  aspects: {metal: 3, water: 3, fire: 3, wood: 3, earth: 2}
  talents: {Qiangshu: 2, Intimidation: 2}
  techniques: {Le héron pêche: 4}
  weapons: {lance: {damage: 4, talent: Qiangshu}}
  armour: 2
- type: template.save
  name: Brigand
  aspects: {metal: 2, water: 2, fire: 2, wood: 2, earth: 2}
  talents: {Daoshu: 1}
  weapons: {coutelas: {damage: 2, talent: Daoshu}}
  boxes: [3, 2, 2, 1, 1]
- type: encounter.prepare
  name: Les roseaux
  characters: [mei, peng, yan, lao, hu]
  foes: [{template: Brigand, count: 3}]
- {type: check.call, characters: [mei, yan], aspect: wood, talent: Perception, difficulty: 9, secret: true}
- {type: check, character: mei, answer: true, dice: {yin: 4, yang: 2}}
- {type: check, character: yan, answer: true, dice: {yin: 9, yang: 3}}
- {type: note, text: "Pas un héron dans les roseaux. Xiao Yan crie juste avant que la première lame n'en sorte."}
- type: encounter.start
  prepared: Les roseaux
  dice: {yan.yin: 1, yan.yang: 9, hu.yin: 8, hu.yang: 1, brigand-1.yin: 0, brigand-1.yang: 7,
         peng.yin: 2, peng.yang: 8, brigand-2.yin: 6, brigand-2.yang: 1, mei.yin: 4, mei.yang: 7,
         lao.yin: 3, lao.yang: 5, brigand-3.yin: 5, brigand-3.yang: 4}
- {type: attack, character: yan, target: brigand-3, technique: Morsure de l'hirondelle, damage_bonus: 2, dice: {yin: 2, yang: 6}}
- {type: turn.end}
- {type: attack, character: hu, target: yan, dice: {yin: 7, yang: 2}}
- {type: defend, character: yan, talent: Acrobatie, taos: {Foulée légère: 1}, dice: {yin: 1, yang: 6}}
- {type: attack, character: hu, target: mei, dice: {yin: 3, yang: 7}}
- {type: defend, character: mei, dice: {yin: 5, yang: 3}}
- {type: turn.end}
- {type: attack, label: coup-bas, character: brigand-1, target: peng, defence: passive, dice: {yin: 0, yang: 6}}
- {type: turn.end}
- {type: wield, character: peng, weapon: Larme du ciel, note: "« Le général me pardonnera de l'essayer. »"}
- {type: attack, character: peng, target: brigand-1, dice: {yin: 6, yang: 3}}
- {type: turn.end}
- {type: attack, character: brigand-2, target: lao, dice: {yin: 4, yang: 5}}
- {type: turn.end}
- {type: attack, character: mei, target: brigand-2, dice: {yin: 8, yang: 4}}
- {type: turn.end}
- {type: chi.spend, character: lao, spell: Voile de brume}
- {type: act, character: lao, text: Il souffle sur sa manche et la brume monte du fleuve.}
- {type: condition.apply, target: brigand-2, condition: égaré, rounds: 1}
- type: round.start
  dice: {hu.yin: 0, hu.yang: 9, peng.yin: 1, peng.yang: 9, yan.yin: 2, yan.yang: 7, mei.yin: 8,
         mei.yang: 3, lao.yin: 6, lao.yang: 2, brigand-2.yin: 3, brigand-2.yang: 4,
         brigand-1.yin: 2, brigand-1.yang: 2, brigand-3.yin: 7, brigand-3.yang: 7}
- {type: attack, character: hu, target: peng, technique: Le héron pêche, dice: {yin: 9, yang: 2}}
- {type: defend, character: peng, taos: {Corps de bronze: 2}, dice: {yin: 3, yang: 5}}
- {type: turn.end}
- {type: attack, character: peng, target: hu, technique: Fendre l'enclume, damage_bonus: 2, dice: {yin: 8, yang: 2}}
- {type: defend, character: hu, dice: {yin: 4, yang: 3}}
- {type: turn.end}
- {type: attack, character: yan, target: brigand-2, dice: {yin: 3, yang: 3}}
- {type: turn.end}
- {type: act, character: mei, text: Elle tire Peng Shi Wan hors de portée de la lance.}
- {type: turn.end}
- {type: note, text: "Hu siffle : douze archers se dressent sur l'autre rive. Lao Gui soupire, retire ses sandales et entre dans l'eau."}
- {type: check, character: lao, aspect: earth, talent: Exorcisme, difficulty: héroïque, spell: Colère du fleuve, inner_force: 4, overdraw: true, dice: {yin: 2, yang: 7}}
- {type: note, text: "Le fleuve se lève comme un mur et emporte les archers. Le vieil homme crache du sang ; ses derniers cheveux noirs ont blanchi."}
- {type: damage, target: hu, amount: 6, note: La vague le jette contre un saule.}
- {type: check.opposed, character: peng, aspect: metal, talent: Intimidation, inner_force: 1, opponent: {character: hu, aspect: earth}, dice: {yin: 0, yang: 8, opponent.yin: 5, opponent.yang: 3}}
- {type: note, text: "Hu lâche sa lance. C'est Lu qui a vendu l'épée du général, avoue-t-il, et un mort apaisé pourrait parler."}
- {type: encounter.end}
- {type: first_aid, character: mei, target: peng, dice: {yin: 1, yang: 7}}
- {type: first_aid, character: mei, target: lao, dice: {yin: 2, yang: 2}}
- {type: treat, character: mei, target: peng, dice: {yin: 9, yang: 2}}
- {type: contest, entry: coup-bas, reason: "Le dé Yang du brigand était cassé contre la théière, et Peng n'a pas pu se défendre."}
- {type: ruling, entry: coup-bas, decision: undo, reason: "C'est vrai, le dé était cassé. Le coup n'a jamais porté."}
- {type: first_aid, character: mei, target: brigand-1, dice: {yin: 0, yang: 7}, note: "« Un blessé est un blessé. »"}
- {type: character.retire, character: brigand-1, note: Il jure de se faire pêcheur.}
- {type: character.retire, character: brigand-2, dead: true}
- {type: character.retire, character: brigand-3, dead: true}
- {type: acupuncture, character: mei, target: lao, dice: {yin: 8, yang: 2}}
- {type: check, character: yan, aspect: water, talent: Larcin, difficulty: facile, auto: true, note: La bourse de l'intendant change encore de mains.}
- {type: award, target: yan, counters: {sapèques: 60}}
- {type: meditate, character: peng}
- {type: time.pass, nights: 1, rest: full, sleep: {yan: 4}, note: Xiao Yan veille sur le prisonnier.}
- {type: session.end}

# Troisième séance : le gué.
- {type: session.start, title: Ce que réclame le général}
- {type: note, text: "Le passeur prête sa cabane. Il faut une journée pour préparer le rite, et Lao Gui tient à peine debout."}
- {type: meditate, character: lao, dice: {yin: 4, yang: 4}}
- {type: treat, character: mei, target: mei, dice: {yin: 2, yang: 6}}
- {type: task.start, character: lao, task: oraison, aspect: earth, talent: Calligraphie, difficulty: moyen, goal: 8, hours: 4}
- {type: task.work, character: lao, task: oraison, dice: {yin: 1, yang: 7}}
- {type: check, character: yan, aspect: water, talent: Acrobatie, difficulty: moyen, note: Grimper au saule pour guetter la route.}
- {type: meditate, character: mei}
- {type: time.pass, hours: 4}
- {type: task.work, character: lao, task: oraison, inner_force: 1, dice: {yin: 9, yang: 4}}
- {type: check, character: peng, aspect: metal, talent: Forge, note: Un dernier passage sur la pierre à aiguiser.}
- {type: check.opposed, character: yan, aspect: fire, talent: Éloquence, opponent: {character: hu, aspect: fire, talent: Intimidation}, note: Une partie de liubo avec le prisonnier.}
- {type: note, hidden: true, text: Hu a usé ses liens sur une coquille. Il attend de voir qui paiera le mieux.}
- {type: time.pass, hours: 10, sleep: {yan: 4}}
- type: character.create
  name: Général Meng
  id: meng
  kind: npc
  hidden: true
  aspects: {metal: 4, water: 3, fire: 4, wood: 3, earth: 4}
  talents: {Jianshu: 3, Stratégie: 3}
  spells: {Souffle du tombeau: 6}
  weapons: {fourreau vide: {damage: 2, talent: Jianshu}}
  armour: 3
- {type: check.call, character: yan, aspect: wood, talent: Perception, difficulty: 9, blind: true}
- {type: check, character: yan, answer: true}
- {type: note, text: "La nuit tombe. Au milieu du gué, l'eau cesse de couler autour d'une armure vide. « Où est mon épée ? »"}
- {type: check.call, characters: [mei, peng, yan], aspect: earth, difficulty: moyen, note: Ne pas reculer.}
- {type: check, character: mei, answer: true, taos: {Esprit clair: 1}, inner_force: 1, dice: {yin: 6, yang: 2}}
- {type: check, character: peng, answer: true, dice: {yin: 1, yang: 6}}
- {type: check, character: yan, answer: true, dice: {yin: 4, yang: 5}}
- {type: note, text: "Peng Shi Wan s'avance, la lame posée sur ses paumes. Alors Lu surgit de la berge : « Mon général, voici vos voleurs ! »"}
- type: encounter.start
  name: Le gué des Hérons
  characters: [mei, peng, yan, lao, meng, lu]
  dice: {meng.yin: 0, meng.yang: 9, lu.yin: 1, lu.yang: 8, yan.yin: 7, yan.yang: 2, peng.yin: 9,
         peng.yang: 3, lao.yin: 1, lao.yang: 5, mei.yin: 6, mei.yang: 4}
- {type: condition.apply, target: yan, condition: effroi, rounds: 2}
- {type: attack, label: fourreau, character: meng, target: peng, dice: {yin: 5, yang: 3}}
- {type: defend, character: peng, inner_force: 1, dice: {yin: 2, yang: 7}}
- {type: chi.spend, character: meng, spell: Souffle du tombeau}
- {type: damage, targets: [mei, yan], amount: 3, note: Un vent de caveau couche les roseaux.}
- {type: turn.end}
- {type: attack, label: dague, character: lu, target: lao, dice: {yin: 2, yang: 6}}
- {type: defend, character: lao, decline: true, note: Il ne veut pas interrompre l'oraison.}
- {type: afflict, target: lao, affliction: fiel de crapaud, virulence: 9, damage: 2, hidden: true}
- {type: turn.end}
- {type: attack, character: yan, target: lu, modifier: -1, dice: {yin: 8, yang: 1}}
- {type: turn.end}
- {type: act, character: peng, text: "Il met un genou dans l'eau et tend Larme du ciel, la garde la première."}
- {type: turn.end}
- {type: check, character: lao, aspect: earth, talent: Exorcisme, difficulty: très difficile, inner_force: 2, dice: {yin: 3, yang: 9}, note: Il lit l'oraison et y nomme le voleur.}
- {type: note, text: "Le heaume vide se tourne lentement vers l'intendant. Mais trois lunes de colère ne s'éteignent pas en une phrase, et le fourreau reste levé."}
- {type: turn.end}
- {type: first_aid, character: mei, target: lao}
- type: amend
  entry: fourreau
  changes: {modifier: 2}
  on_conflict: keep
  note: J'avais oublié le +2 du général, qui se bat sur sa tombe. La parade de Peng a été racontée, elle reste.
- {type: encounter.join, character: hu, note: "Libre, sa lance à la main, et toujours indécis."}
- {type: round.start}
- {type: contest, entry: dague, reason: Lu avait de l'eau jusqu'à la taille. Ne devrait-il pas avoir un malus ?}
