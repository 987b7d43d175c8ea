;; Written by refute.rkt: a guarantee, a rule, and a trial that fails without the rule.
((interleavings-agree? outputs-in-row-order)
 #s(trial
    (mix
     (system
      S0
      ()
      (every 1)
      (enabled 1)
      (init (keep state))
      (start (+ (delayed Combined) 1) (keep (+ state (look A 2))))
      (each ((without A)) (get B) (set B (maybe C)) (set B (+ (get C) 0)))
      (finish (keep (+ (* state 2) total))))
     (system
      S1
      ()
      (every 1)
      (enabled 1)
      (init)
      (start 1)
      (each () (get C) (set B (* (get A) (maybe C))))
      (finish (keep (+ (* state 2) total))))
     (system
      S2
      ()
      (every 1)
      (enabled 1)
      (init)
      (start 1)
      (each () (+ (maybe B) 2) (emit Plain (maybe C)) (emit Combined (+ (get C) (look B 1))))
      (finish (keep (+ (* state 2) total)))))
    ((spawn A 0)
     (add 0 B 3)
     (spawn A 1)
     (add 1 B 3)
     (add 1 C 0)
     (spawn A 0)
     (add 2 B 3)
     (add 2 C 5))
    ((destroy 0) (remove 2 A) (emit Combined 5) (emit Combined 1) (spawn C 1) (add 0 C 5))))
