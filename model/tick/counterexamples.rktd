;; From refute.rkt: a guarantee, a rule, and a trial that fails without the rule.

((interleavings-agree? outputs-in-row-order) #s(trial (mix (system S0 () (every 1) (enabled 1) (init
(keep state)) (start (+ (delayed Combined) 1) (keep (+ state (look A 2)))) (each ((without A)) (get
B) (set B (maybe C)) (set B (+ (get C) 0))) (finish (keep (+ (* state 2) total)))) (system S1 ()
(every 1) (enabled 1) (init) (start 1) (each () (get C) (set B (* (get A) (maybe C)))) (finish (keep
(+ (* state 2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (+ (maybe B)
2) (emit Plain (maybe C)) (emit Combined (+ (get C) (look B 1)))) (finish (keep (+ (* state 2)
total))))) ((spawn A 0) (add 0 B 3) (spawn A 1) (add 1 B 3) (add 1 C 0) (spawn A 0) (add 2 B 3) (add
2 C 5)) ((destroy 0) (remove 2 A) (emit Combined 5) (emit Combined 1) (spawn C 1) (add 0 C 5))))

((interleavings-agree? commands-end-a-stage) #s(trial (sum (system S0 () (every 1) (enabled 1)
(init) (start 1) (each () (* (get B) (maybe C)) (set A (maybe B)) (set C (+ (get C) 1))) (finish
(keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get
C) (look C 1)) (when (+ (maybe A) state) (destroy 2)) (remove 1 A)) (finish (keep (+ (* state 2)
total)))) (system S2 ((before S0)) (every 1) (enabled 1) (init) (start 1) (each () (+ (maybe A)
state) (when (maybe B) (destroy 0)) (spawn C (maybe C))) (finish (keep (+ (* state 2) total)))))
((spawn A 3) (spawn A 3) (add 1 B 4) (add 1 C 5) (spawn A 0) (add 2 B 4) (add 2 C 0)) ((add 2 A 2)
(reset S2) (destroy 2) (destroy 0) (destroy 2) (remove 1 B))))

((interleavings-agree? lookups-see-the-start) #s(trial (mix (system S0 () (every 1) (enabled 1)
(init) (start 1) (each () (get C) (set C (+ (get B) (look C 1))) (emit Plain (maybe B))) (finish
(keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (maybe
C) (set B (+ (get A) 3)) (set C (+ (maybe C) (in Plain)))) (finish (keep (+ (* state 2) total))))
(system S2 () (every 1) (enabled 1) (init (keep 4)) (start 1) (each () (+ (maybe A) (delayed
Combined)) (set B (get A)) (set C (* (get A) (maybe B)))) (finish (keep (+ (* state 2) total)) (keep
(+ state state))))) ((spawn A 1) (spawn B 5) (add 1 C 0) (spawn A 4) (add 2 B 5) (add 2 C 4))
((spawn B 1) (spawn A 3) (spawn C 0) (emit Combined 5) (spawn B 4) (add 2 A 5))))

((fusion-agrees? fusion-keeps-order) #s(trial (mix (system S0 () (every 1) (enabled 1) (init) (start
1) (each () (+ (maybe B) 1) (set C (* (get B) (maybe A))) (set A (* (get B) (maybe B)))) (finish
(keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (+
(maybe B) (delayed Combined)) (set C (+ (get A) (look B 1))) (set A (maybe C))) (finish (keep (+ (*
state 2) total)))) (system S2 ((before S1)) (every 1) (enabled 1) (init) (start 1) (each () (get B)
(when (+ (get B) (look B 1)) (remove self B)) (add self B (+ (get C) (look B 1)))) (finish (keep (+
(* state 2) total))))) ((spawn A 0) (add 0 B 4) (add 0 C 3) (spawn A 4) (add 1 B 0) (add 1 C 3)
(spawn A 1) (add 2 B 2) (add 2 C 5)) ((reset S2) (switch S2 #t) (add 2 B 4) (spawn A 3) (reset S0)
(spawn C 0))))

((fusion-agrees? lookups-end-a-stage) #s(trial (mix (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (maybe C) (set A (maybe B)) (set A (+ (get C) 4))) (finish (keep (+ (* state 2)
total)))) (system S1 ((before S2)) (every 1) (enabled (+ state (+ tick 1))) (init (keep (+ state
(look C 1)))) (start 1) (each () (maybe B) (set C (+ (get B) 1)) (set C (get A))) (finish (keep (+
(* state 2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get A) 0)
(set A (+ (get A) (look A 2))) (set A (* (get A) (maybe A)))) (finish (keep (+ (* state 2)
total))))) ((spawn A 4) (add 0 B 3) (add 0 C 0) (spawn A 4) (spawn A 1) (add 2 B 4) (add 2 C 5))
((add 2 B 1) (spawn A 3) (switch S2 #f) (add 1 A 5) (destroy 0) (switch S0 #f))))

((fusion-agrees? lookups-precede-writes) #s(trial (mix (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (* (get B) (maybe A)) (emit Plain (get A)) (set B (* (get B) (maybe B)))) (finish
(keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get
A) 2) (emit Combined (maybe C)) (emit Plain (+ (get A) (look B 2)))) (finish (keep (+ (* state 2)
total)))) (system S2 ((after S0)) (every 1) (enabled 1) (init) (start 1) (each () (+ (get A) (look C
2)) (set B (get C)) (set B (+ (maybe A) (delayed Plain)))) (finish (keep (+ (* state 2) total)))))
((spawn A 3) (add 0 B 4) (add 0 C 5) (spawn A 0) (add 1 B 2) (spawn A 1) (add 2 B 0) (add 2 C 4))
((add 1 B 4) (add 2 B 3) (add 0 B 1) (spawn B 4) (destroy 2))))

((fusion-agrees? events-end-a-stage) #s(trial (sum (system S0 () (every 1) (enabled 1) (init) (start
1) (each () (in Combined) (set A (+ (maybe A) (in Plain)))) (finish (keep (+ (* state 2) total))))
(system S1 () (every 1) (enabled 1) (init) (start 1) (each () (+ (maybe B) (delayed Plain)) (emit
Plain (+ (maybe B) state)) (set A (maybe B))) (finish (keep (+ (* state 2) total))))) ((spawn A 0)
(add 0 B 2) (add 0 C 1) (spawn A 5) (add 1 B 4) (add 1 C 5) (spawn A 4) (add 2 B 3)) ((emit Combined
2) (spawn B 4) (reset S1) (spawn A 5) (remove 0 B) (destroy 0))))

((fusion-agrees? effects-end-a-stage) #s(trial (sum (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (+ (get C) 5) (emit Plain (+ (get B) 0)) (send B 1 (maybe B))) (finish (keep (+
(* state 2) total)))) (system S1 ((needs S3)) (every 1) (enabled 1) (init) (start 1) (each () (get
A) (set B (* (get C) (maybe B)))) (finish (keep (+ (* state 2) total)))) (system S2 () (every 1)
(enabled 1) (init) (start 1) (each () (* (get B) (maybe C)) (set A (+ (get B) 3))) (finish (keep (+
(* state 2) total))))) ((spawn A 0) (add 0 B 4) (add 0 C 5) (spawn A 0) (add 1 B 4) (add 1 C 5)
(spawn B 1) (add 2 C 2)) ((add 1 A 5) (emit Plain 2) (emit Plain 2) (switch S0 #t) (switch S0 #f))))

((fusion-agrees? opening-commands-start-a-stage) #s(trial (sum (system S0 ((before S2)) (every 1)
(enabled (+ state (+ tick 1))) (init (when (delayed Plain) (spawn B tick))) (start 1) (each () (get
C) (set C (* (get C) (maybe B))) (set A (* (get C) (maybe A)))) (finish (keep (+ (* state 2)
total)))) (system S1 ((before S3)) (every 1) (enabled 1) (init (keep (+ state tick))) (start (+ tick
1) (when 1 (add 2 C (look B 2)))) (each () (+ (get A) (look B 0)) (emit Plain (+ (get B) (look B
2))) (send C self (get A))) (finish (keep (+ (* state 2) total)) (keep (+ state (delayed Plain)))))
(system S2 () (every 2) (enabled 1) (init (when tick (spawn B (in Plain)))) (start 1 (when (delayed
Combined) (emit Combined (look C 0)))) (each () (get C) (set B (+ (get C) 2)) (set A (+ (get B)
(look C 0)))) (finish (keep (+ (* state 2) total)) (keep (delayed Plain))))) ((spawn A 1) (add 0 B
2) (add 0 C 1) (spawn A 5) (add 1 B 0) (add 1 C 3) (spawn A 4) (add 2 B 5)) ((emit Plain 4) (emit
Combined 2) (emit Combined 1) (switch S2 #t))))

((order-is-kept? predecessors-first) #s(trial (mix (system S0 ((after S2)) (every 1) (enabled 1)
(init) (start 1) (each () (+ (get B) 1) (emit Combined (maybe C)) (when (get B) (add self C (+ (get
C) (look B 0))))) (finish (keep (+ (* state 2) total)))) (system S1 ((after S0)) (every 2) (enabled
1) (init) (start 1 (when state (spawn C (in Plain)))) (each ((with B)) (+ (get A) 4) (when (+ (get
C) (look C 0)) (destroy 3)) (destroy self)) (finish (keep (+ (* state 2) total)))) (system S2 ()
(every 1) (enabled 1) (init) (start 1) (each () (get A) (send A self (+ (get A) (look A 0))) (when
(+ (get A) 2) (spawn B (* (get C) (maybe C))))) (finish (keep (+ (* state 2) total)))) (system S3 ()
(every 1) (enabled 1) (init) (start 1) (each () (+ (maybe C) (delayed Combined)) (when (+ (get C) 1)
(remove 2 C)) (remove 4 B)) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 3) (add 0
C 4) (spawn A 2) (add 1 B 4) (add 1 C 5) (spawn A 2) (add 2 B 4) (add 2 C 5) (spawn B 5) (add 3 C 4)
(spawn A 0) (add 4 B 5) (add 4 C 3) (spawn A 2)) ((reset S0) (switch S0 #t) (emit Combined 3) (reset
S0) (remove 1 C) (spawn A 5))))

((order-is-kept? before-orders) #s(trial (sum (system S0 () (every 1) (enabled 1) (init) (start 1)
(each () (+ (get C) (look B 3)) (emit Combined (+ (maybe A) (look B 2))) (emit Combined (+ (maybe B)
tick))) (finish (keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1)
(each () (get B) (emit Combined (+ (get A) (look C 0))) (set A (* (get A) (maybe A)))) (finish (keep
(+ (* state 2) total)))) (system S2 ((before S0)) (every 1) (enabled 1) (init (when 3 (send C 2
(look B 5)))) (start 1 (keep (+ state tick))) (each () (maybe C) (set C (+ (maybe C) tick))) (finish
(keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get
B) 4) (emit Plain (maybe B)) (send A self (+ (maybe A) (look A 4)))) (finish (keep (+ (* state 2)
total))))) ((spawn A 1) (spawn A 2) (add 1 B 4) (add 1 C 5) (spawn B 2) (add 2 C 0) (spawn A 3) (add
3 B 4) (add 3 C 5) (spawn A 0) (add 4 B 1) (add 4 C 2) (spawn A 1) (add 5 B 2) (add 5 C 0)) ((add 5
C 0) (switch S1 #f) (reset S2) (add 1 C 2) (emit Plain 3) (switch S2 #f))))

((order-is-kept? emitters-first) #s(trial (mix (system S0 () (every 1) (enabled 1) (init) (start 1)
(each () (in Combined) (set B (+ (maybe B) (in Combined)))) (finish (keep (+ (* state 2) total))))
(system S1 () (every 1) (enabled 1) (init) (start 1) (each () (in Plain) (set A (+ (maybe B) (in
Plain)))) (finish (keep (+ (* state 2) total)))) (system S2 () (every 1) (enabled 1) (init) (start
1) (each () (in Plain) (set C (+ (maybe A) (in Combined)))) (finish (keep (+ (* state 2) total))))
(system S3 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get B) (look B 5)) (emit Plain (*
(get B) (maybe A))) (send B 0 (maybe C))) (finish (keep (+ (* state 2) total))))) ((spawn A 4) (add
0 B 4) (add 0 C 5) (spawn A 1) (add 1 B 2) (add 1 C 4) (spawn A 5) (add 2 B 4) (add 2 C 3) (spawn B
1) (add 3 C 3) (spawn A 1) (add 4 B 4) (add 4 C 5) (spawn B 1) (add 5 C 2)) ((add 0 B 0) (spawn B 4)
(remove 3 C) (remove 5 A) (destroy 3) (destroy 1))))

((order-is-kept? needs-skip) #s(trial (mix (system S0 ((needs S2)) (every 2) (enabled 1) (init (when
(in Plain) (remove 5 A))) (start 1) (each ((without B)) (+ (get C) 5) (when (+ (get C) 3) (remove 1
B)) (destroy self)) (finish (keep (+ (* state 2) total)))) (system S1 ((needs S0)) (every 1)
(enabled 1) (init) (start 1) (each () (maybe B) (set A (+ (get C) (look B 5))) (set B (* (get C)
(maybe A)))) (finish (keep (+ (* state 2) total)))) (system S2 () (every 1) (enabled 1) (init)
(start 1) (each () (get C) (emit Combined (get A)) (when (* (get A) (maybe B)) (add self A (get
A)))) (finish (keep (+ (* state 2) total))))) ((spawn B 1) (add 0 C 1) (spawn A 0) (add 1 B 5) (add
1 C 5) (spawn A 3) (add 2 B 4) (add 2 C 5) (spawn A 2) (add 3 B 5) (spawn A 5) (add 4 B 0) (spawn A
4) (add 5 B 4) (add 5 C 5)) ((spawn B 4) (reset S0) (destroy 5) (switch S2 #f) (spawn A 3) (emit
Combined 5))))

((only-the-living? commands-wait) #s(trial (sum (system S1 () (every 1) (enabled 1) (init) (start 1)
(each () (+ (get A) 1) (set B (+ (get B) 3)) (set C (* (get A) (maybe C)))) (finish (keep (+ (*
state 2) total)))) (system S2 ((before S3)) (every 1) (enabled 1) (init) (start 1) (each () (get B)
(when (+ (maybe B) state) (destroy 0)) (spawn C (+ (get A) 5))) (finish (keep (+ (* state 2)
total))))) ((spawn A 1) (add 0 B 1) (add 0 C 3) (spawn A 2) (add 1 B 1) (spawn B 5) (add 2 C 5))
((remove 1 C) (emit Combined 4) (spawn C 4) (reset S2))))

((only-the-living? commands-skip-the-dead) #s(trial (mix (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (+ (maybe B) tick) (when (+ (get B) 4) (remove 1 A)) (remove self C)) (finish
(keep (+ (* state 2) total)))) (system S1 ((before S2)) (every 1) (enabled 1) (init) (start 1) (each
() (+ (maybe A) (in Plain)) (set A (+ (get B) 1)) (when (+ (get B) 4) (add 1 A (+ (get B) (look B
1))))) (finish (keep (+ (* state 2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1)
(each () (+ (get C) 3) (set B (+ (get A) 2)) (emit Combined (* (get C) (maybe B)))) (finish (keep (+
(* state 2) total))))) ((spawn A 2) (add 0 B 3) (spawn A 3) (spawn A 4) (add 2 B 4)) ((destroy 0)
(destroy 1) (destroy 0) (reset S1) (emit Plain 2))))

((no-races? shared-columns-fuse) #s(trial (sum (system S0 () (every 1) (enabled 1) (init) (start 1)
(each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 () (every 1)
(enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2)
total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C 0) (spawn A 0) (add 1 B 0)
(add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0)) ((emit Plain 0) (emit Plain 0) (emit Plain 0) (emit
Plain 0) (emit Plain 0) (emit Plain 0))))

((no-races? lookups-see-the-start) #s(trial (mix (system S0 () (every 1) (enabled 1) (init) (start
1) (each () (get C) (set C (+ (get B) (look C 1))) (emit Plain (maybe B))) (finish (keep (+ (* state
2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (maybe C) (set B (+ (get
A) 3)) (set C (+ (maybe C) (in Plain)))) (finish (keep (+ (* state 2) total)))) (system S2 () (every
1) (enabled 1) (init (keep 4)) (start 1) (each () (+ (maybe A) (delayed Combined)) (set B (get A))
(set C (* (get A) (maybe B)))) (finish (keep (+ (* state 2) total)) (keep (+ state state)))))
((spawn A 1) (spawn B 5) (add 1 C 0) (spawn A 4) (add 2 B 5) (add 2 C 4)) ((spawn B 1) (spawn A 3)
(spawn C 0) (emit Combined 5) (spawn B 4) (add 2 A 5))))

((changes-never-stick? add-replaces) #s(trial (sum (system S0 () (every 1) (enabled 1) (init) (start
1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 () (every 1)
(enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2)
total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each ()
(get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C
0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add 3 B 0)
(add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((emit Plain 0)
(emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((changes-never-stick? remove-skips-absent) #s(trial (sum (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 ()
(every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state
2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each ()
(get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C
0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add 3 B 0)
(add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((spawn A 0)
(emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((adding-keeps-matches? match-supersets) #s(trial (sum (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 ()
(every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state
2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each ()
(get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C
0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add 3 B 0)
(add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((spawn A 0)
(emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((row-order-is-immaterial? operation-commutes) #s(trial (sum (system S0 () (every 1) (enabled 1)
(init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1
() (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (*
state 2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get
A))) (finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1)
(each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0)
(add 0 C 0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add
3 B 0) (add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((add 0
A 1) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((row-order-is-immaterial? lookups-see-the-start) #s(trial (sum (system S0 () (every 1) (enabled 1)
(init) (start 1) (each () (+ (get A) (look A 5)) (set A (+ (get C) 3)) (set A (maybe B))) (finish
(keep (+ (* state 2) total)))) (system S1 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get
A) 1) (send C self (+ (maybe B) 0)) (set A (+ (get B) (look B 0)))) (finish (keep (+ (* state 2)
total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (+ (get C) 3) (set B (+
(maybe C) (delayed Plain))) (set C (+ (get B) 4))) (finish (keep (+ (* state 2) total))))) ((spawn A
1) (add 0 B 2) (add 0 C 5) (spawn A 5) (add 1 B 2) (add 1 C 3) (spawn A 1) (add 2 B 2) (add 2 C 5)
(spawn A 5) (add 3 B 1) (add 3 C 3) (spawn A 0) (add 4 B 4) (add 4 C 5) (spawn A 0) (add 5 B 2) (add
5 C 0)) ((emit Combined 3) (spawn A 2) (destroy 4) (remove 4 B) (remove 0 C) (switch S0 #f))))

((restore-repeats? ids-are-versioned) #s(trial (sum (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 ()
(every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state
2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each ()
(get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C
0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add 3 B 0)
(add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((spawn A 0)
(emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((restore-repeats? state-is-versioned) #s(trial (sum (system S0 () (every 1) (enabled 1) (init)
(start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state 2) total)))) (system S1 ()
(every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A))) (finish (keep (+ (* state
2) total)))) (system S2 () (every 1) (enabled 1) (init) (start 1) (each () (get A) (set A (get A)))
(finish (keep (+ (* state 2) total)))) (system S3 () (every 1) (enabled 1) (init) (start 1) (each ()
(get A) (set A (get A))) (finish (keep (+ (* state 2) total))))) ((spawn A 0) (add 0 B 0) (add 0 C
0) (spawn A 0) (add 1 B 0) (add 1 C 0) (spawn A 0) (add 2 B 0) (add 2 C 0) (spawn A 0) (add 3 B 0)
(add 3 C 0) (spawn A 0) (add 4 B 0) (add 4 C 0) (spawn A 0) (add 5 B 0) (add 5 C 0)) ((spawn A 1)
(emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0) (emit Plain 0))))

((restore-repeats? events-are-versioned) #s(trial (mix (system S0 ((needs S2)) (every 1) (enabled 1)
(init) (start 1) (each () (+ (get B) (look A 1)) (set B (maybe C)) (set B (* (get C) (maybe B))))
(finish (keep (+ (* state 2) total)))) (system S2 ((before S3)) (every 1) (enabled 1) (init (keep (+
state state))) (start 1 (keep (in Plain))) (each () (+ (get A) 3) (set A (* (get C) (maybe C))))
(finish (keep (+ (* state 2) total)) (keep (+ state (delayed Combined))))) (system S3 () (every 2)
(enabled 1) (init (keep (+ state state))) (start 1) (each () (+ (get A) 2) (send A 3 (+ (maybe B)
5)) (when (maybe B) (remove 1 A))) (finish (keep (+ (* state 2) total)) (keep (+ state (in
Plain)))))) ((spawn A 3) (add 0 B 3) (spawn A 0) (add 1 B 4) (add 1 C 5) (spawn A 1) (add 2 B 2)
(add 2 C 5) (spawn A 5) (add 3 B 4) (add 3 C 5) (spawn A 1) (add 4 B 4) (add 4 C 5) (spawn A 2) (add
5 B 1)) ((emit Combined 4) (spawn A 4) (destroy 4) (add 0 A 1) (destroy 2) (add 4 A 4))))
