#lang racket/base
;; Random programs. Redex picks among productions evenly, so the shapes here are what keep most
;; programs busy, and most neighbours able to share a stage.
(require racket/list
         racket/match
         redex/reduction-semantics
         "language.rkt"
         "plan.rkt"
         "signature.rkt")
(provide Trials seed-generator setting well-formed (struct-out trial))

(define-extended-language Trials Weft
  (digit ::= 0 1 2 3 4 5)
  (label ::= S0 S1 S2 S3)
  (of-world ::= digit tick state (look k digit) (in ev) (delayed ev))
  (of-row ::= (get k) (maybe k) (+ (get k) digit) (* (get k) (maybe k)) (+ (maybe k) of-world)
          (+ (get k) (look k digit)))
  (whom ::= self digit)

  (write ::= (set k of-row))
  (tell ::= write (emit ev of-row) (send k whom of-row))
  (change ::= (spawn k of-row) (destroy whom) (add whom k of-row) (remove whom k))
  (a-pass ::= (write) (write write) (write tell) (tell tell) (tell (when of-row change))
          ((when of-row change) change))
  (once ::= (emit ev of-world) (send k digit of-world) (spawn k of-world) (destroy digit)
        (add digit k of-world) (remove digit k))
  (a-call ::= () ((keep of-world)) ((keep (+ state of-world))) ((when of-world once)))
  (an-order ::= () ((after label)) ((before label)) ((needs label)))
  (a-filter ::= () (filter))
  (a-gate ::= (1 1 1) (2 1 1) (1 (+ state (+ tick 1)) 1) (1 1 (+ of-world 1)))
  (a-system ::= (() (1 1 1) () () () of-row a-pass ())
            (an-order (1 1 1) () () a-filter of-row a-pass ())
            (() (1 1 1) () () () (in ev) ((set k (+ (maybe k) (in ev)))) ())
            (() (1 1 1) () () () of-row ((emit ev of-row) tell) ())
            (an-order (1 1 1) a-call a-call () of-row (write) ())
            (an-order a-gate a-call a-call a-filter of-row a-pass a-call))

  (an-entity ::= (digit digit digit) (1 2 digit) (digit 4 5) (digit digit) (#f digit digit) (digit))
  (a-deed ::= (emit ev digit) (spawn k digit) (destroy digit) (add digit k digit) (remove digit k)
          (switch label boolean) (reset label))
  (a-trial ::= (op (a-system a-system a-system a-system)
                   (an-entity an-entity an-entity an-entity an-entity an-entity)
                   (a-deed a-deed a-deed a-deed a-deed a-deed))))

;; A number from the environment. It is 1 unless it is set.
(define (setting name)
  (string->number (or (getenv name) "1")))

(define (seed-generator)
  (redex-pseudo-random-generator (current-pseudo-random-generator))
  (random-seed (setting "WEFT_SEED")))

;; `setup` is the commands that make its entities, and `deeds` are for use between ticks.
(struct trial (program setup deeds) #:prefab)

(define (system-of name drawn)
  (match-define (list order (list period on goes) init start filters result pass finish) drawn)
  (define named (uses (cons result pass) 'get 'maybe 'set))
  `(system ,name ,order (every ,period) (enabled ,on) (init ,@init) (start ,goes ,@start)
           (each ,(filter-not (λ (one) (memq (second one) named)) filters) ,result ,@pass)
           (finish (keep (+ (* state 2) total)) ,@finish)))

(define (commands-for entity id)
  (match-define (cons first-cell cells) (for/list ([k '(A B C)] [n entity] #:when n) (list k n)))
  (cons `(spawn ,@first-cell) (map (λ (cell) `(add ,id ,@cell)) cells)))

;; Makes each id one of the first `count`.
(define (within count form)
  (define (inner part) (within count part))
  (match form
    [`(,(and head (or 'look 'send)) ,k ,(? number? id) . ,rest)
     `(,head ,k ,(modulo id count) ,@(map inner rest))]
    [`(,(and head (or 'destroy 'add 'remove)) ,(? number? id) . ,rest)
     `(,head ,(modulo id count) ,@(map inner rest))]
    [(? list?) (map inner form)]
    [_ form]))

;; Takes so many of the systems and entities that were drawn. A system that would close a cycle is
;; left out.
(define (well-formed drawn #:systems [system-count 4] #:entities [entity-count 6])
  (match-define (list op systems entities deeds) (within entity-count drawn))
  (define kept
    (for/fold ([kept '()])
              ([name '(S0 S1 S2 S3)] [one (take systems system-count)])
      (define more (append kept (list (system-of name one))))
      (if (in-order more) more kept)))
  (define (has-its-system? deed)
    (andmap (λ (s) (memq s (map name-of kept))) (uses (list deed) 'switch 'reset)))
  (trial (cons op kept)
         (append-map commands-for (take entities entity-count) (range entity-count))
         (filter has-its-system? deeds)))
