#lang racket/base
;; What one call of a member does.
(require racket/list
         redex/reduction-semantics
         "language.rkt"
         "store.rkt")
(provide value perform fold true? combined)

(define (true? n)
  (positive? (modulo n 3)))

;; Left to right. It is 0 for no numbers.
(define-metafunction Weft
  [(fold op) 0]
  [(fold op n) n]
  [(fold sum n_1 n_2 n ...) (fold sum ,(modulo (+ (term n_1) (term n_2)) 97) n ...)]
  [(fold mix n_1 n_2 n ...) (fold mix ,(modulo (+ (* 5 (term n_1)) (term n_2) 1) 97) n ...)])

(define (payloads ev events)
  (filter-map (λ (event) (and (eq? (car event) ev) (cadr event))) events))

;; Events as they are read: the plain ones in order, and the others folded into one.
(define (combined op events)
  (define parts (payloads 'Combined events))
  (append (filter (λ (event) (eq? (car event) 'Plain)) events)
          (if (null? parts) '() (term ((Combined (fold ,op ,@parts)))))))

(define (digest op ev events)
  (define numbers (payloads ev events))
  (term (fold ,op ,(modulo (length numbers) 97) ,@numbers)))

(define-metafunction Weft
  [(value _ _ n) n]
  [(value any_view any_frame (+ e_1 e_2))
   ,(modulo (+ (term (value any_view any_frame e_1)) (term (value any_view any_frame e_2))) 97)]
  [(value any_view any_frame (* e_1 e_2))
   ,(modulo (* (term (value any_view any_frame e_1)) (term (value any_view any_frame e_2))) 97)]
  [(value (_ n _ _ _ _) _ tick) ,(modulo (term n) 97)]
  [(value (_ _ n _ _ _) _ total) n]
  [(value _ (n _ ...) state) n]
  [(value _ (_ row _ ...) (get k)) n (where n (cell-of row k))]
  [(value _ (_ row _ ...) (maybe k)) ,(or (term (cell-of row k)) 0)]
  [(value (_ _ _ any_store _ _) _ (look k id))
   ,(or (term (cell-of ,(row-of (term any_store) (term id)) k)) 0)]
  [(value (op _ _ _ any_now _) _ (in ev)) ,(digest (term op) (term ev) (term any_now))]
  [(value (op _ _ _ _ any_last) _ (delayed ev)) ,(digest (term op) (term ev) (term any_last))])

(define-metafunction Weft
  [(aim (_ (id _ ...) _ ...) self) id]
  [(aim _ id) id])

;; Only the system's state and its own row change at once. All else becomes an output.
(define-metafunction Weft
  [(act any_view (name f (n row any ...)) (set k e))
   (n (put-cell row k (value any_view f e)) any ...)]
  [(act any_view (name f (_ any ...)) (keep e)) ((value any_view f e) any ...)]
  [(act any_view (name f (any ...)) (emit ev e)) (any ... (emit ev (value any_view f e)))]
  [(act any_view (name f (any ...)) (send k target e))
   (any ... (send k (aim f target) (value any_view f e)))]
  [(act any_view (name f (any ...)) (spawn k e)) (any ... (spawn k (value any_view f e)))]
  [(act _ (name f (any ...)) (destroy target)) (any ... (destroy (aim f target)))]
  [(act any_view (name f (any ...)) (add target k e))
   (any ... (add (aim f target) k (value any_view f e)))]
  [(act _ (name f (any ...)) (remove target k)) (any ... (remove (aim f target) k))]
  [(act any_view any_frame (when e stmt)) (act any_view any_frame stmt)
   (side-condition (true? (term (value any_view any_frame e))))]
  [(act _ any_frame (when _ _)) any_frame])

(define-metafunction Weft
  [(perform _ any_frame) any_frame]
  [(perform any_view any_frame any_first any_rest ...)
   (perform any_view (act any_view any_frame any_first) any_rest ...)])
